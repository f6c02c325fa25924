// Sorts of random keys. Values have 32 bits.
#include "library.h"

namespace bench {
namespace {

struct own_less {
  BENCH_HOST_DEVICE bool operator()(u32 x, u32 y) const { return x < y; }
  BENCH_HOST_DEVICE bool operator()(const record& x, const record& y) const { return x.key < y.key; }
};

constexpr setup one_array{1, 1, random, random, in_place};

void add_cases() {
  add<u32, u8, u64>("sort", one_array, [](auto x) { return lib::sort(policy(), x.a, x.a_end); });
  add("stable_sort", one_array, [](auto x) { return lib::stable_sort(policy(), x.a, x.a_end); });
  add<u32, record>("sort:comparator", one_array, [](auto x) { return lib::sort(policy(), x.a, x.a_end, own_less{}); });
  add<record>("stable_sort:comparator", one_array,
              [](auto x) { return lib::stable_sort(policy(), x.a, x.a_end, own_less{}); });
#if BENCH_THRUST_API
  add("sort_by_key", {2, 2, random, random, in_place},
      [](auto x) { return lib::sort_by_key(policy(), x.a, x.a_end, x.b); });
  add<u64>("sort_by_key", {1.5, 1.5, random, random, in_place},
           [](auto x) { return lib::sort_by_key(policy(), x.a, x.a_end, x.b); });
  add("stable_sort_by_key", {2, 2, random, random, in_place},
      [](auto x) { return lib::stable_sort_by_key(policy(), x.a, x.a_end, x.b); });
  add("sort:zip", {2, 2, random, random, in_place}, [](auto x) {
    const auto pairs = lib::make_zip_iterator(x.a, x.b);
    return lib::sort(policy(), pairs, pairs + x.n);
  });
#endif
#if BENCH_STANDARD_API
  add("nth_element", {1, 1, random, random, unspecified_items},
      [](auto x) { return lib::nth_element(policy(), x.a, x.a_middle, x.a_end); });
  add("partial_sort", {1, 0.125, random, random, unspecified_items},
      [](auto x) { return lib::partial_sort(policy(), x.a, x.a + x.n / 16, x.a_end); });
  add("partial_sort_copy", {1, 0.0625},
      [](auto x) { return lib::partial_sort_copy(policy(), x.a, x.a_end, x.out, x.out + x.n / 16); });
#endif
}

}  // namespace
}  // namespace bench
