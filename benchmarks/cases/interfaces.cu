// The same few jobs through other doors: fancy iterators, misaligned pointers and lopsided inputs.
#include "library.h"

#if BENCH_THRUST_API
// clang-format off
#include BENCH_HEADER(iterator/counting_iterator.h)
#include BENCH_HEADER(iterator/permutation_iterator.h)
#include BENCH_HEADER(iterator/transform_iterator.h)
#include BENCH_HEADER(zip_function.h)
// clang-format on
#endif

namespace bench {
namespace {

struct in_lowest {
  u32 percent;
  BENCH_HOST_DEVICE bool operator()(u32 x) const { return x < percent * (0xffffffffU / 100); }
};

struct has_even_key {
  BENCH_HOST_DEVICE bool operator()(const record& x) const { return x.key % 2 == 0; }
};

struct add_records {
  BENCH_HOST_DEVICE record operator()(const record& x, const record& y) const {
    return {x.key + y.key, x.payload + y.payload};
  }
};

/// Reads the start of an array as a table of 64 KB.
struct in_table {
  const u32* table;
  u32 length;
  BENCH_HOST_DEVICE u32 operator()(u32 x) const { return table[static_cast<u64>(x) * length >> 32] % 2; }
};

in_table table_of(const auto& x) { return {x.b, static_cast<u32>(x.n < 16'384 ? x.n : 16'384)}; }

struct widen {
  BENCH_HOST_DEVICE u32 operator()(u8 x) const { return x + 1U; }
};

void add_cases() {
  add("copy_if:look_up", {1, 0.5}, [](auto x) { return lib::copy_if(policy(), x.a, x.a_end, x.out, table_of(x)); });
  add<u8>("transform:widening", {1, 4}, [](auto x) { return lib::transform(policy(), x.a, x.a_end, x.out2, widen{}); });
  add<u16>("reduce", {1, 0}, [](auto x) { return lib::reduce(policy(), x.a, x.a_end); });
  add<u16>("inclusive_scan", {1, 1}, [](auto x) { return lib::inclusive_scan(policy(), x.a, x.a_end, x.out); });
  add<u16>("copy_if", {1, 0.5}, [](auto x) { return lib::copy_if(policy(), x.a, x.a_end, x.out, is_even{}); });
  add<record>("reduce", {1, 0}, [](auto x) {
    const record sum = lib::reduce(policy(), x.a, x.a_end, record{}, add_records{});
    return sum.key ^ sum.payload;  // An inlined loop would skip a field that is not used.
  });
  add<record>("inclusive_scan", {1, 1},
              [](auto x) { return lib::inclusive_scan(policy(), x.a, x.a_end, x.out, add_records{}); });
  add<record>("copy_if", {1, 0.5}, [](auto x) { return lib::copy_if(policy(), x.a, x.a_end, x.out, has_even_key{}); });
  add("copy_if:20%", {1, 0.2}, [](auto x) { return lib::copy_if(policy(), x.a, x.a_end, x.out, in_lowest{20}); });
  add<u32, u8>("transform:misaligned", {1, 1},
               [](auto x) { return lib::transform(policy(), x.a + 1, x.a_end, x.out + 2, triple{}); });
  add("reduce:misaligned", {1, 0}, [](auto x) { return lib::reduce(policy(), x.a + 1, x.a_end); });
  add("reduce:own_operator", {1, 0}, [](auto x) { return lib::reduce(policy(), x.a, x.a_end, 0U, add_up{}); });
  add("copy_if:1%", {1, 0.01}, [](auto x) { return lib::copy_if(policy(), x.a, x.a_end, x.out, in_lowest{1}); });
  add("copy_if:99%", {1, 0.99}, [](auto x) { return lib::copy_if(policy(), x.a + 1, x.a_end, x.out, in_lowest{99}); });
#if BENCH_THRUST_API
  add("copy_if:stencil", {2, 0.5}, [](auto x) { return lib::copy_if(policy(), x.a, x.a_end, x.b, x.out, is_odd{}); });
  add("copy_if:counting", {1, 0.5}, [](auto x) {
    const lib::counting_iterator<u32> first(0);
    return lib::copy_if(policy(), first, first + x.n, x.a, x.out, is_odd{});
  });
  add("copy_if:zip", {2, 1}, [](auto x) {
    const auto in = lib::make_zip_iterator(x.a, x.b), out = lib::make_zip_iterator(x.out, x.out2);
    return lib::copy_if(policy(), in, in + x.n, x.a, out, is_odd{}) - out;
  });
  add("copy_if:transform", {1, 0.5}, [](auto x) {
    const auto in = lib::make_transform_iterator(x.a, triple{});
    return lib::copy_if(policy(), in, in + x.n, x.out, is_odd{});
  });
  add("inclusive_scan:look_up", {1, 1}, [](auto x) {
    const auto in = lib::make_transform_iterator(x.a, table_of(x));
    return lib::inclusive_scan(policy(), in, in + x.n, x.out);
  });
  add<record>("gather", {1.25, 1, random, permutation},
              [](auto x) { return lib::gather(policy(), x.b, x.b_end, x.a, x.out); });
  add("reduce:permutation", {2, 0, random, permutation}, [](auto x) {
    const auto in = lib::make_permutation_iterator(x.a, x.b);
    return lib::reduce(policy(), in, in + x.n);
  });
  add("inclusive_scan:permutation", {2, 1, random, permutation}, [](auto x) {
    const auto in = lib::make_permutation_iterator(x.a, x.b);
    return lib::inclusive_scan(policy(), in, in + x.n, x.out);
  });
  add("inclusive_scan_by_key:misaligned", {2, 1, runs_of_16},
      [](auto x) { return lib::inclusive_scan_by_key(policy(), x.a + 1, x.a_end, x.b, x.out + 2); });
  add("inclusive_scan_by_key:one_run", {2, 1, zeros},
      [](auto x) { return lib::inclusive_scan_by_key(policy(), x.a, x.a_end, x.b, x.out); });
  add("reduce_by_key:misaligned", {2, 0.125, runs_of_16},
      [](auto x) { return lib::reduce_by_key(policy(), x.a + 1, x.a_end, x.b, x.out, x.out2); });
  add<u64>("reduce_by_key:wide_values", {1.5, 0.09375, random, runs_of_16},
           [](auto x) { return lib::reduce_by_key(policy(), x.b, x.b_end, x.a, x.out2, x.out); });
  add("copy:zip", {2, 2}, [](auto x) {
    lib::copy_n(policy(), lib::make_zip_iterator(x.a, x.b), x.n, lib::make_zip_iterator(x.out, x.out2));
  });
  add("reduce:zip", {2, 0}, [](auto x) {
    const auto first = lib::make_transform_iterator(lib::make_zip_iterator(x.a, x.b), lib::make_zip_function(add_up{}));
    return lib::reduce(policy(), first, first + x.n);
  });
  add("reduce_by_key:runs_of_1", {2, 2, sorted},
      [](auto x) { return lib::reduce_by_key(policy(), x.a, x.a_end, x.b, x.out, x.out2); });
  add("reduce_by_key:one_run", {2, 0, zeros},
      [](auto x) { return lib::reduce_by_key(policy(), x.a, x.a_end, x.b, x.out, x.out2); });
#endif
}

}  // namespace
}  // namespace bench
