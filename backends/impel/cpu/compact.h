// Each tile moves its flagged items to a buffer before it publishes their number. So by the time that a tile knows
// where its items go, nothing is left there.
#pragma once

#include <impel/cpu/flag_list.h>
#include <impel/cpu/pacing.h>
#include <impel/seq/compact.h>

namespace impel::steps::inline IMPEL_BUILD {

template <class Scheduler>
struct compact_step<cpu::backend<Scheduler>> {
  template <class Context, class Items, class Flags, class Sink>
  static void run(const Context& context, Items items, Flags flags, index n, Sink sink) {
    using T = value_t<Items>;
    if (n <= cpu::flags_per_tile) return sink(n == 0 ? 0 : compact_alone(items, flags, n));
    const cpu::tiling tiles{n, cpu::smaller(cpu::flags_per_tile, cpu::items_per_tile<T>)};
    const cpu::team<Scheduler> workers(tiles.count());
    const cpu::tile_buffers<T, Context> buffers(context, workers.size(), tiles.width);
    cpu::offset_chain<Context> chain(context, tiles.count());

    // A tile's first flag may read the last item of another tile, so these are read before anything moves.
    const scratch<bool, Context> room(context, tiles.count());
    bool* const first_flags = room.data();
    cpu::share_out<Scheduler>(tiles.count(), [first_flags, flags, tiles](index tile, index end) {
      for (; tile < end; ++tile) first_flags[tile] = static_cast<bool>(*(flags + tiles.begin(tile)));
    });

    chain.run(workers, [&chain, &buffers, first_flags, tiles, items, flags](index tile, index worker) {
      const index begin = tiles.begin(tile);
      cpu::tile_offset list[cpu::flags_per_tile];
      const index count = cpu::list_tile(first_flags[tile], flags + begin, tiles.length(tile), list);

      serial::item_list<T> kept(buffers.of(worker));
      if (cpu::has_no_gaps(list, count)) {
        kept.move_in(items + (begin + list[0]), count);
      } else {
        cpu::visit_listed(items + begin, list, count, [&kept](Items& item) { kept.append(detail::moved(*item)); });
      }
      const index offset = chain.publish(tile, count);
      if (serial::plain_item<T> && offset == begin && count == tiles.length(tile)) return;
      serial::assign_n<serial::transfer::move>(buffers.of(worker), count, items + offset);
    });
    sink(chain.total());
  }

 private:
  /// A single tile needs no buffer.
  template <class Items, class Flags>
  static index compact_alone(Items items, Flags flags, index n) {
    cpu::tile_offset list[cpu::flags_per_tile];
    const index count = cpu::list_tile(static_cast<bool>(*flags), flags, n, list);
    // Items before the first gap stay put, so none is ever moved onto itself.
    const index settled = serial::first_where(0, count, [&list](index k) { return list[k] != k; });
    cpu::copy_listed<serial::transfer::move>(items, list + settled, count - settled, items + settled);
    return count;
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
