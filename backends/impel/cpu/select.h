// Each tile lists its flagged items, learns where they go, and copies them there.
#pragma once

#include <impel/cpu/flag_list.h>
#include <impel/seq/select.h>

namespace impel::steps::inline IMPEL_BUILD {

template <class Scheduler>
struct select_step<cpu::backend<Scheduler>> {
  template <class Context, class In, class Flags, class Out, class Sink>
  static void run(const Context& context, In in, Flags flags, index n, Out out, Sink sink) {
    if (n <= cpu::too_few_to_list) return select_step<serial::backend>::run(context, in, flags, n, out, sink);
    const cpu::tiling tiles{n, cpu::flags_per_tile};
    cpu::offset_chain<Context> chain(context, tiles.count());
    chain.run(cpu::team<Scheduler>(tiles.count()), [&chain, tiles, in, flags, out](index tile, index /*worker*/) {
      const index begin = tiles.begin(tile);
      cpu::tile_offset kept[cpu::flags_per_tile];
      const index count = cpu::list_flagged(flags + begin, 0, tiles.length(tile), kept);
      cpu::copy_listed(in + begin, kept, count, out + chain.publish(tile, count));
    });
    sink(chain.total());
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
