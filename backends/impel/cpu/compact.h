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
    if (n <= cpu::too_few_to_list) return compact_step<serial::backend>::run(context, items, flags, n, sink);
    const cpu::tiling tiles{n, cpu::smaller(cpu::smaller(cpu::flags_per_tile, cpu::items_per_tile<T>), n)};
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
      list[0] = 0;
      index count = first_flags[tile];
      count += cpu::list_flagged(flags + (begin + 1), 1, tiles.length(tile) - 1, list + count);

      serial::item_list<T> kept(buffers.of(worker));
      cpu::visit_listed(items + begin, list, count, [&kept](Items& item) { kept.append(detail::moved(*item)); });
      serial::assign_n<serial::transfer::move>(buffers.of(worker), count, items + chain.publish(tile, count));
    });
    sink(chain.total());
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
