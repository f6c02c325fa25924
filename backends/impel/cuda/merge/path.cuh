// Finds how many items of two sorted ranges come before a given point of their merge.
#pragma once

#include <impel/cuda/runtime/launch.cuh>
#include <impel/cuda/tiles/warp.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

/// How many items of each range come before some point of their merge.
template <class Offset>
struct split {
  Offset a, b;
};

/// Two sorted ranges.
template <class A, class B, class Offset = index>
struct sorted_pair {
  A a;
  Offset a_length;
  B b;
  Offset b_length;

  IMPEL_HOST_DEVICE Offset length() const { return a_length + b_length; }
};

/// Finds the first position for which `holds` is false, in one thread.
struct thread_search {
  template <class Offset, class Holds>
  __device__ Offset operator()(Offset low, Offset high, Holds holds) const {
    return detail::first_where<Offset>(low, high, [&](Offset i) { return !holds(i); });
  }
};

/// The same among `Most` positions at most, in fixed steps that take half the instructions.
template <int Most>
struct short_search {
  template <class Holds>
  __device__ int operator()(int low, int high, Holds holds) const {
    if constexpr (Most == 0) {
      return low;
    } else {
      constexpr int step = (Most + 1) / 2;
      return short_search<Most - step>{}(low + step <= high && holds(low + step - 1) ? low + step : low, high, holds);
    }
  }
};

/// The same with a whole warp, which needs a fifth of the trips to memory.
struct warp_search {
  template <class Holds>
  __device__ index operator()(index low, index high, Holds holds) const {
    return gpu::warp_first_where(low, high, [&](index i) { return !holds(i); });
  }
};

/// Splits a merge after `taken` items. Ties go to `a`.
struct merge_path {
  /// `overtakes(j, i)` tells whether item `j` of the second range is less than item `i` of the first.
  template <class Offset, class Overtakes, class Search>
  __device__ static split<Offset> of_positions(split<Offset> lengths, Offset taken, Overtakes overtakes,
                                               Search search) {
    const Offset from_a = search(larger<Offset>(taken - lengths.b, 0), smaller(taken, lengths.a),
                                 [&](Offset i) { return !overtakes(taken - 1 - i, i); });
    return {from_a, taken - from_a};
  }

  template <class A, class B, class Offset, class Less, class Search>
  __device__ split<Offset> operator()(const sorted_pair<A, B, Offset>& pair, Offset taken, Less& less,
                                      Search search) const {
    const auto overtakes = [&](Offset j, Offset i) { return static_cast<bool>(less(pair.b[j], pair.a[i])); };
    return of_positions<Offset>({pair.a_length, pair.b_length}, taken, overtakes, search);
  }
};

/// One thread's part of the merge of [begin, middle) and [middle, end), for what is too large for a sort's tile. That
/// is rare, so this is plain rather than fast. It calls `take(i, source)` for each of the `count` items of the merge
/// from `first` on, if there are so many. `less_at` compares the items at two positions.
template <class LessAt, class Take>
__device__ void merge_share(index begin, index middle, index end, index first, int count, LessAt less_at, Take take) {
  first = smaller(first, end);  // A branch here would cost instructions in the sample sort's common case.
  const auto overtakes = [&](index j, index i) { return less_at(middle + j, begin + i); };
  const auto taken =
      merge_path::of_positions<index>({middle - begin, end - middle}, first - begin, overtakes, thread_search{});
  index a = begin + taken.a, b = middle + taken.b;
#pragma unroll 1
  for (int i = 0; i < count && first + i < end; ++i) take(i, a == middle || (b < end && less_at(b, a)) ? b++ : a++);
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD
