// Cuts two sorted ranges into pieces that can be merged independently.
#pragma once

#include <impel/cpu/pacing.h>

namespace impel::detail::cpu {

/// How many items of each range come before some point of their merge.
struct cut {
  index a, b;
};

/// The first position in `[low, high)` at which `holds` does, or `high`. It must hold from there on.
template <class Predicate>
index first_where(index low, index high, Predicate holds) {
  while (low < high) {
    const index middle = low + (high - low) / 2;
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

/// The cut after the first `taken` items of the merge.
template <class A, class B, class Less>
cut merge_path(A a, index a_length, B b, index b_length, index taken, Less& less) {
  const index from_a = cpu::first_where(larger(taken - b_length, index{0}), smaller(taken, a_length),
                                        [&](index i) { return less(*(b + (taken - 1 - i)), *(a + i)); });
  return {from_a, taken - from_a};
}

/// Stores `cut_at(k)` for `k` from 0 to `pieces`. All are found before any piece is merged, as that may move items.
template <class Scheduler, class CutAt>
void find_cuts(cut* cuts, index pieces, CutAt cut_at) {
  cpu::share_out<Scheduler>(pieces + 1, [cuts, cut_at](index k, index end) {
    for (; k < end; ++k) cuts[k] = cut_at(k);
  });
  // In ranges that are not sorted, as with NaNs, cuts can cross. Even then each item must be in exactly one piece.
  for (index k = 1; k <= pieces; ++k) {
    const index taken = cuts[k].a + cuts[k].b;
    const index from_a = smaller(larger(cuts[k].a, cuts[k - 1].a), taken - cuts[k - 1].b);
    cuts[k] = {from_a, taken - from_a};
  }
}

}  // namespace impel::detail::cpu
