// Moves items that need constructing into a sort's buffer, and destroys them there afterwards.
#pragma once

#include <impel/cpu/slots.h>
#include <impel/cpu/team.h>

#include <optional>

namespace impel::detail::cpu {

/// Calls `work()` while `room` holds the `n` items. Both the moving and the destroying are parallel.
template <class Context, class Team, class Items, class T, class Work>
void with_items_moved_to(T* room, const Context& context, const Team& workers, Items items, index n, Work work) {
  struct alignas(cache_line) share {
    std::optional<serial::item_list<T>> list;
  };
  const tiling tiles = cpu::tiles_by_count(n, 4 * workers.size());
  const slots<share, Context> shares(context, tiles.count());
  workers.for_each_task(tiles.count(), [&shares, tiles, room, items](index tile, index /*worker*/) {
    shares[tile].list.emplace(room + tiles.begin(tile)).move_in(items + tiles.begin(tile), tiles.length(tile));
  });
  work();
  workers.for_each_task(tiles.count(), [&shares](index tile, index /*worker*/) { shares[tile].list.reset(); });
}

}  // namespace impel::detail::cpu
