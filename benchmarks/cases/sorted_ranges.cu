// Algorithms on sorted ranges. Where there are two, each has half of the items.
#include "library.h"

#if BENCH_THRUST_API
// clang-format off
#include BENCH_HEADER(iterator/counting_iterator.h)
#include BENCH_HEADER(iterator/permutation_iterator.h)
#include BENCH_HEADER(iterator/transform_iterator.h)
// clang-format on
#endif

namespace bench {
namespace {

struct key_less {
  BENCH_HOST_DEVICE bool operator()(const record& x, const record& y) const { return x.key < y.key; }
};

/// Other item sizes, alignments, proportions and iterators.
void add_variations() {
  add<u8>("merge:ties", {1, 1, zeros},
          [](auto x) { return lib::merge(policy(), x.a, x.a_middle, x.a_middle, x.a_end, x.out); });
  add<record>("merge", {1, 1, sorted_halves},
              [](auto x) { return lib::merge(policy(), x.a, x.a_middle, x.a_middle, x.a_end, x.out, key_less{}); });
  add("merge:misaligned", {1, 1, sorted_halves},
      [](auto x) { return lib::merge(policy(), x.a + 1, x.a_middle, x.a_middle + 2, x.a_end, x.out + 3); });
  add("merge:apart", {1, 1, sorted},
      [](auto x) { return lib::merge(policy(), x.a_middle, x.a_end, x.a, x.a_middle, x.out); });
#ifndef THRUST_VERSION  // On these, the kernel of Thrust 3.5 reads outside its shared memory.
  add("set_union:equal", {1, 0.5, sorted, same_as_a},
      [](auto x) { return lib::set_union(policy(), x.a, x.a_middle, x.b, x.b_middle, x.out); });
  add("set_union:runs", {1, 0.5, runs_of_16, same_as_a},
      [](auto x) { return lib::set_union(policy(), x.a + 1, x.a_middle, x.b + 7, x.b_middle, x.out + 3); });
#endif
#if BENCH_THRUST_API
  add("merge:transform", {1, 1, sorted_halves}, [](auto x) {
    const auto first = lib::make_transform_iterator(x.a, triple{}), middle = first + x.n / 2;
    return lib::merge(policy(), first, middle, middle, first + x.n, x.out);
  });
  add("merge:counting", {0.5, 1, sorted}, [](auto x) {
    const lib::counting_iterator<u32> first(0);
    return lib::merge(policy(), x.a, x.a_middle, first, first + x.n / 2, x.out);
  });
  add("merge:permutation", {1, 1, sorted_halves}, [](auto x) {
    const auto first = lib::make_permutation_iterator(x.a, lib::counting_iterator<u32>(0)), middle = first + x.n / 2;
    return lib::merge(policy(), first, middle, middle, first + x.n, x.out);
  });
  add("merge:zip", {2, 2, sorted_halves}, [](auto x) {
    const auto first = lib::make_zip_iterator(x.a, x.b), middle = first + x.n / 2;
    lib::merge(policy(), first, middle, middle, first + x.n, lib::make_zip_iterator(x.out, x.out2));
  });
  add("set_union:zip", {2, 2, sorted_halves}, [](auto x) {
    const auto first = lib::make_zip_iterator(x.a, x.b), middle = first + x.n / 2;
    lib::set_union(policy(), first, middle, middle, first + x.n, lib::make_zip_iterator(x.out, x.out2));
  });
  const auto lower_bounds = [](auto x) { return lib::lower_bound(policy(), x.a, x.a_end, x.b, x.b_end, x.out); };
  add("lower_bound:sorted", {2, 1, sorted, sorted}, lower_bounds);
  add("lower_bound:skewed", {1, 1, sorted, zeros}, lower_bounds);
  add("lower_bound:counting", {0.25, 1, sorted}, [](auto x) {
    const lib::counting_iterator<u32> first(0);
    return lib::lower_bound(policy(), x.a, x.a + x.n / 4, first, first + x.n, x.out);
  });
  add("lower_bound:few", {0, 0, sorted, queries},
      [](auto x) { return lib::lower_bound(policy(), x.a, x.a_end, x.b, x.b + x.n / 100, x.out); });
  add("lower_bound:misaligned", {2, 1, sorted, queries},
      [](auto x) { return lib::lower_bound(policy(), x.a + 1, x.a_end, x.b + 2, x.b_end, x.out + 1); });
#endif
}

void add_cases() {
  add_variations();
  add<u32, u64>("merge", {1, 1, sorted_halves},
                [](auto x) { return lib::merge(policy(), x.a, x.a_middle, x.a_middle, x.a_end, x.out); });
  add<u32, u64>("set_union", {1, 0.875, sorted_halves},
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
  add<u32, u64>("lower_bound", {2, 1, sorted, queries},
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
