// Algorithms that treat each item on its own.
#include "library.h"

namespace bench {
namespace {

struct increment {
  BENCH_HOST_DEVICE void operator()(u32& x) const { ++x; }
};

struct seven {
  BENCH_HOST_DEVICE u32 operator()() const { return 7; }
};

void add_cases() {
  add<u32, u8, u64>("transform", {1, 1},
                    [](auto x) { return lib::transform(policy(), x.a, x.a_end, x.out, triple{}); });
  add("transform:binary", {2, 1}, [](auto x) { return lib::transform(policy(), x.a, x.a_end, x.b, x.out, add_up{}); });
  add("adjacent_difference", {1, 1}, [](auto x) { return lib::adjacent_difference(policy(), x.a, x.a_end, x.out); });
  add("copy", {1, 1}, [](auto x) { return lib::copy(policy(), x.a, x.a_end, x.out); });
  add("copy_n", {1, 1}, [](auto x) { return lib::copy_n(policy(), x.a, x.n, x.out); });
  add("fill", {0, 1}, [](auto x) { return lib::fill(policy(), x.out, x.out + x.n, 7U); });
  add("fill_n", {0, 1}, [](auto x) { return lib::fill_n(policy(), x.out, x.n, 7U); });
  add("generate", {0, 1}, [](auto x) { return lib::generate(policy(), x.out, x.out + x.n, seven{}); });
  add("generate_n", {0, 1}, [](auto x) { return lib::generate_n(policy(), x.out, x.n, seven{}); });
  add("for_each", {1, 1, random, random, in_place}, [](auto x) { lib::for_each(policy(), x.a, x.a_end, increment{}); });
  add("for_each_n", {1, 1, random, random, in_place},
      [](auto x) { return lib::for_each_n(policy(), x.a, x.n, increment{}); });
  add("replace", {1, 0, zero_in_middle, random, in_place},
      [](auto x) { return lib::replace(policy(), x.a, x.a_end, 0U, 7U); });
  add("replace_if", {1, 1, random, random, in_place},
      [](auto x) { return lib::replace_if(policy(), x.a, x.a_end, is_even{}, 7U); });
  add("replace_copy", {1, 1, zero_in_middle},
      [](auto x) { return lib::replace_copy(policy(), x.a, x.a_end, x.out, 0U, 7U); });
  add("replace_copy_if", {1, 1},
      [](auto x) { return lib::replace_copy_if(policy(), x.a, x.a_end, x.out, is_even{}, 7U); });
  add("reverse", {1, 1, random, random, in_place}, [](auto x) { return lib::reverse(policy(), x.a, x.a_end); });
  add("reverse_copy", {1, 1}, [](auto x) { return lib::reverse_copy(policy(), x.a, x.a_end, x.out); });
  add("swap_ranges", {2, 2, random, random, in_place},
      [](auto x) { return lib::swap_ranges(policy(), x.a, x.a_end, x.b); });
  add("uninitialized_copy", {1, 1}, [](auto x) { return lib::uninitialized_copy(policy(), x.a, x.a_end, x.out); });
  add("uninitialized_copy_n", {1, 1}, [](auto x) { return lib::uninitialized_copy_n(policy(), x.a, x.n, x.out); });
  add("uninitialized_fill", {0, 1}, [](auto x) { return lib::uninitialized_fill(policy(), x.out, x.out + x.n, 7U); });
  add("uninitialized_fill_n", {0, 1}, [](auto x) { return lib::uninitialized_fill_n(policy(), x.out, x.n, 7U); });
#if BENCH_THRUST_API
  add("sequence", {0, 1}, [](auto x) { return lib::sequence(policy(), x.out, x.out + x.n); });
  add("tabulate", {0, 1}, [](auto x) { return lib::tabulate(policy(), x.out, x.out + x.n, triple{}); });
  add("transform_if", {1, 1},
      [](auto x) { return lib::transform_if(policy(), x.a, x.a_end, x.out, triple{}, is_even{}); });
  add("gather", {2, 1, random, permutation}, [](auto x) { return lib::gather(policy(), x.b, x.b_end, x.a, x.out); });
  add("gather_if", {2, 1, random, permutation},
      [](auto x) { return lib::gather_if(policy(), x.b, x.b_end, x.a, x.a, x.out, is_even{}); });
  add("scatter", {2, 1, random, permutation}, [](auto x) { return lib::scatter(policy(), x.a, x.a_end, x.b, x.out); });
  add("scatter_if", {2, 0.5, random, permutation},
      [](auto x) { return lib::scatter_if(policy(), x.a, x.a_end, x.b, x.a, x.out, is_even{}); });
#endif
#if BENCH_RECENT_THRUST_API
  add("transform_n", {1, 1}, [](auto x) { return lib::transform_n(policy(), x.a, x.n, x.out, triple{}); });
  add("transform_if_n", {1, 1},
      [](auto x) { return lib::transform_if_n(policy(), x.a, x.n, x.out, triple{}, is_even{}); });
#endif
#if BENCH_STANDARD_API
  add("move", {1, 1}, [](auto x) { return lib::move(policy(), x.a, x.a_end, x.out); });
  add("rotate", {1, 1, random, random, in_place},
      [](auto x) { return lib::rotate(policy(), x.a, x.a + x.n / 3, x.a_end); });
  add("rotate_copy", {1, 1}, [](auto x) { return lib::rotate_copy(policy(), x.a, x.a + x.n / 3, x.a_end, x.out); });
  add("shift_left", {1, 1, random, random, unspecified_items},
      [](auto x) { return lib::shift_left(policy(), x.a, x.a_end, 5); });
  add("shift_right", {1, 1, random, random, unspecified_items},
      [](auto x) { return lib::shift_right(policy(), x.a, x.a_end, 5); });
  add("uninitialized_move", {1, 1}, [](auto x) { return lib::uninitialized_move(policy(), x.a, x.a_end, x.out); });
  add("uninitialized_move_n", {1, 1}, [](auto x) { lib::uninitialized_move_n(policy(), x.a, x.n, x.out); });
  add("uninitialized_value_construct", {0, 1},
      [](auto x) { return lib::uninitialized_value_construct(policy(), x.out, x.out + x.n); });
  add("uninitialized_value_construct_n", {0, 1},
      [](auto x) { return lib::uninitialized_value_construct_n(policy(), x.out, x.n); });
  add("uninitialized_default_construct", {0, 0},
      [](auto x) { return lib::uninitialized_default_construct(policy(), x.out, x.out + x.n); });
  add("uninitialized_default_construct_n", {0, 0},
      [](auto x) { return lib::uninitialized_default_construct_n(policy(), x.out, x.n); });
  add("destroy", {0, 0}, [](auto x) { return lib::destroy(policy(), x.out, x.out + x.n); });
  add("destroy_n", {0, 0}, [](auto x) { return lib::destroy_n(policy(), x.out, x.n); });
#endif
}

}  // namespace
}  // namespace bench
