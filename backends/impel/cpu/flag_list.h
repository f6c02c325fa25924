// Turns a tile's flags into a list of positions. That takes no branch, whatever the items are, and afterwards only the
// listed items are touched.
#pragma once

#include <impel/cpu/chain.h>
#include <impel/seq/unroll.h>

namespace impel::detail::cpu {

/// Up to this many items, lists and their scratch cost more than branches do.
inline constexpr index too_few_to_list = 2048;

using tile_offset = std::uint16_t;
inline constexpr index flags_per_tile = 8192;

/// Lists the positions, counted from `first`, at which `flags` are true. `list` has room for all `n`.
template <class Flags>
index list_flagged(Flags flags, index first, index n, tile_offset* list) {
  index count = 0;
  const index end = first + n;
  IMPEL_HOST_UNROLL
  for (index i = first; i < end; ++i, ++flags) {
    list[count] = static_cast<tile_offset>(i);
    count += static_cast<bool>(*flags);
  }
  return count;
}

/// Calls `visit(it)` with `it` at each listed position in turn. One iterator moves along: a copy would copy its
/// functors.
template <class It, class Visit>
void visit_listed(It it, const tile_offset* list, index count, Visit visit) {
  for (index k = 0, at = 0; k < count; at = list[k++]) {
    it += list[k] - at;
    visit(it);
  }
}

template <class In, class Out>
void copy_listed(In in, const tile_offset* list, index count, Out out) {
  cpu::visit_listed(in, list, count, [&out](In& item) {
    *out = *item;
    ++out;
  });
}

}  // namespace impel::detail::cpu
