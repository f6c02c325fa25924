// The same few jobs through other doors: fancy iterators, ranges, misaligned pointers and lopsided inputs.
#include "library.h"

#if BENCH_THRUST_API
// clang-format off
#include BENCH_HEADER(iterator/counting_iterator.h)
#include BENCH_HEADER(iterator/transform_iterator.h)
#include BENCH_HEADER(zip_function.h)
// clang-format on
#endif
#ifdef IMPEL_VERSION
#include <impel/ranges.h>

#include <span>
#endif

namespace bench {
namespace {

struct in_lowest {
  u32 percent;
  BENCH_HOST_DEVICE bool operator()(u32 x) const { return x < percent * (0xffffffffU / 100); }
};

void add_cases() {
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
#ifdef IMPEL_VERSION
  add("ranges::reduce", {1, 0}, [](auto x) { return lib::ranges::reduce(policy(), std::span(x.a, x.a_end)); });
  add("ranges::copy_if", {1, 0.5}, [](auto x) {
    const std::span out(x.out, x.n);
    return lib::ranges::copy_if(policy(), std::span(x.a, x.a_end), out, is_odd{}, triple{}).out - out.begin();
  });
#endif
}

}  // namespace
}  // namespace bench
