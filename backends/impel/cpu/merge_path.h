// Cuts two sorted ranges into pieces that can be merged independently.
#pragma once

#include <impel/cpu/pacing.h>
#include <impel/seq/merge.h>

namespace impel::detail::cpu {

using serial::cut;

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
