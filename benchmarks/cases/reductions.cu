// Algorithms that read a range and return a value or a position.
#include "library.h"

namespace bench {
namespace {

struct below {
  index bound;
  BENCH_HOST_DEVICE bool operator()(u32 x) const { return x < bound; }
};

void add_cases() {
  add<u32, u8, u64>("reduce", {1, 0}, [](auto x) { return lib::reduce(policy(), x.a, x.a_end); });
  add("transform_reduce", {1, 0},
      [](auto x) { return lib::transform_reduce(policy(), x.a, x.a_end, triple{}, 0U, add_up{}); });
  add("inner_product", {2, 0}, [](auto x) { return lib::inner_product(policy(), x.a, x.a_end, x.b, 0U); });
  add("count", {1, 0, zero_in_middle}, [](auto x) { return lib::count(policy(), x.a, x.a_end, 0U); });
  add("count_if", {1, 0}, [](auto x) { return lib::count_if(policy(), x.a, x.a_end, is_even{}); });
  add("min_element", {1, 0}, [](auto x) { return lib::min_element(policy(), x.a, x.a_end); });
  add("max_element", {1, 0}, [](auto x) { return lib::max_element(policy(), x.a, x.a_end); });
  add("minmax_element", {1, 0}, [](auto x) { return lib::minmax_element(policy(), x.a, x.a_end); });
  add("find", {0.5, 0, zero_in_middle}, [](auto x) { return lib::find(policy(), x.a, x.a_end, 0U); });
  add("find_if", {0.5, 0, zero_in_middle}, [](auto x) { return lib::find_if(policy(), x.a, x.a_end, is_even{}); });
  add("find_if_not", {0.5, 0, zero_in_middle},
      [](auto x) { return lib::find_if_not(policy(), x.a, x.a_end, is_odd{}); });
  add("all_of", {0.5, 0, zero_in_middle}, [](auto x) { return lib::all_of(policy(), x.a, x.a_end, is_odd{}); });
  add("any_of", {0.5, 0, zero_in_middle}, [](auto x) { return lib::any_of(policy(), x.a, x.a_end, is_even{}); });
  add("none_of", {0.5, 0, zero_in_middle}, [](auto x) { return lib::none_of(policy(), x.a, x.a_end, is_even{}); });
  add("equal", {2, 0, random, same_as_a}, [](auto x) { return lib::equal(policy(), x.a, x.a_end, x.b); });
  add("mismatch", {2, 0, random, same_as_a}, [](auto x) { return lib::mismatch(policy(), x.a, x.a_end, x.b); });
  add("is_sorted", {1, 0, sorted}, [](auto x) { return lib::is_sorted(policy(), x.a, x.a_end); });
  add("is_sorted_until", {1, 0, sorted}, [](auto x) { return lib::is_sorted_until(policy(), x.a, x.a_end); });
  add("is_partitioned", {1, 0, sorted},
      [](auto x) { return lib::is_partitioned(policy(), x.a, x.a_end, below{2 * x.n}); });
  add("partition_point", {0, 0, sorted},
      [](auto x) { return lib::partition_point(policy(), x.a, x.a_end, below{2 * x.n}); });
#if BENCH_THRUST_API
  add("unique_count", {1, 0, runs_of_16}, [](auto x) { return lib::unique_count(policy(), x.a, x.a_end); });
#endif
#if BENCH_RECENT_THRUST_API
  add("reduce_into", {1, 0}, [](auto x) { return lib::reduce_into(policy(), x.a, x.a_end, x.out); });
#endif
#if BENCH_STANDARD_API
  add("adjacent_find", {1, 0, sorted}, [](auto x) { return lib::adjacent_find(policy(), x.a, x.a_end); });
  add("search", {0.5, 0, zero_in_middle},
      [](auto x) { return lib::search(policy(), x.a, x.a_end, x.a_middle, x.a_middle + 4); });
  add("find_end", {0.5, 0, zero_in_middle},
      [](auto x) { return lib::find_end(policy(), x.a, x.a_end, x.a_middle, x.a_middle + 4); });
  add("find_first_of", {0.5, 0, zero_in_middle, zeros},
      [](auto x) { return lib::find_first_of(policy(), x.a, x.a_end, x.b, x.b + 4); });
  add("search_n", {1, 0, zero_in_middle}, [](auto x) { return lib::search_n(policy(), x.a, x.a_end, 4, 0U); });
  add("lexicographical_compare", {2, 0, random, same_as_a},
      [](auto x) { return lib::lexicographical_compare(policy(), x.a, x.a_end, x.b, x.b_end); });
  add("is_heap", {1, 0, descending}, [](auto x) { return lib::is_heap(policy(), x.a, x.a_end); });
  add("is_heap_until", {1, 0, descending}, [](auto x) { return lib::is_heap_until(policy(), x.a, x.a_end); });
#endif
}

}  // namespace
}  // namespace bench
