// Algorithms on sorted ranges. Where there are two, each has half of the items.
#include "library.h"

namespace bench {
namespace {

void add_cases() {
  add("merge", {1, 1, sorted_halves},
      [](auto x) { return lib::merge(policy(), x.a, x.a_middle, x.a_middle, x.a_end, x.out); });
  add("set_union", {1, 0.875, sorted_halves},
      [](auto x) { return lib::set_union(policy(), x.a, x.a_middle, x.a_middle, x.a_end, x.out); });
  add("set_intersection", {1, 0.125, sorted_halves},
      [](auto x) { return lib::set_intersection(policy(), x.a, x.a_middle, x.a_middle, x.a_end, x.out); });
  add("set_difference", {1, 0.375, sorted_halves},
      [](auto x) { return lib::set_difference(policy(), x.a, x.a_middle, x.a_middle, x.a_end, x.out); });
  add("set_symmetric_difference", {1, 0.75, sorted_halves},
      [](auto x) { return lib::set_symmetric_difference(policy(), x.a, x.a_middle, x.a_middle, x.a_end, x.out); });
  add("lower_bound:one", {0, 0, sorted}, [](auto x) { return lib::lower_bound(policy(), x.a, x.a_end, 42U); });
  add("upper_bound:one", {0, 0, sorted}, [](auto x) { return lib::upper_bound(policy(), x.a, x.a_end, 42U); });
  add("binary_search:one", {0, 0, sorted}, [](auto x) { return lib::binary_search(policy(), x.a, x.a_end, 42U); });
  add("equal_range", {0, 0, sorted}, [](auto x) { return lib::equal_range(policy(), x.a, x.a_end, 42U); });
#if BENCH_THRUST_API
  add("lower_bound", {2, 1, sorted, queries},
      [](auto x) { return lib::lower_bound(policy(), x.a, x.a_end, x.b, x.b_end, x.out); });
  add("upper_bound", {2, 1, sorted, queries},
      [](auto x) { return lib::upper_bound(policy(), x.a, x.a_end, x.b, x.b_end, x.out); });
  add("binary_search", {2, 1, sorted, queries},
      [](auto x) { return lib::binary_search(policy(), x.a, x.a_end, x.b, x.b_end, x.out); });
  add("merge_by_key", {2, 2, sorted_halves}, [](auto x) {
    return lib::merge_by_key(policy(), x.a, x.a_middle, x.a_middle, x.a_end, x.b, x.b_middle, x.out, x.out2);
  });
  add("set_union_by_key", {2, 1.75, sorted_halves}, [](auto x) {
    return lib::set_union_by_key(policy(), x.a, x.a_middle, x.a_middle, x.a_end, x.b, x.b_middle, x.out, x.out2);
  });
  add("set_intersection_by_key", {1.5, 0.25, sorted_halves}, [](auto x) {
    return lib::set_intersection_by_key(policy(), x.a, x.a_middle, x.a_middle, x.a_end, x.b, x.out, x.out2);
  });
  add("set_difference_by_key", {1.5, 0.75, sorted_halves}, [](auto x) {
    return lib::set_difference_by_key(policy(), x.a, x.a_middle, x.a_middle, x.a_end, x.b, x.b_middle, x.out, x.out2);
  });
  add("set_symmetric_difference_by_key", {2, 1.5, sorted_halves}, [](auto x) {
    return lib::set_symmetric_difference_by_key(policy(), x.a, x.a_middle, x.a_middle, x.a_end, x.b, x.b_middle, x.out,
                                                x.out2);
  });
#endif
#if BENCH_STANDARD_API
  add("inplace_merge", {1, 1, sorted_halves, random, in_place},
      [](auto x) { return lib::inplace_merge(policy(), x.a, x.a_middle, x.a_end); });
  add("includes", {2, 0, sorted, same_as_a},
      [](auto x) { return lib::includes(policy(), x.a, x.a_end, x.b, x.b_end); });
#endif
}

}  // namespace
}  // namespace bench
