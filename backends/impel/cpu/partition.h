// Each tile lists its flagged items and its others, learns where they go, and copies them there.
#pragma once

#include <impel/cpu/flag_list.h>
#include <impel/seq/partition.h>

namespace impel::steps::inline IMPEL_BUILD {

template <class Scheduler>
struct partition_step<cpu::backend<Scheduler>> {
  template <class Context, class In, class Flags, class OutTrue, class OutFalse, class Sink>
  static void run(const Context& context, In in, Flags flags, index n, OutTrue out_true, OutFalse out_false,
                  Sink sink) {
    if (n <= cpu::too_few_to_list) {
      return partition_step<serial::backend>::run(context, in, flags, n, out_true, out_false, sink);
    }
    const cpu::tiling tiles{n, cpu::flags_per_tile};
    const cpu::team<Scheduler> workers(tiles.count());
    cpu::offset_chain<Context> chain(context, tiles.count());
    chain.run(workers, [&chain, tiles, in, flags, out_true, out_false](index tile, index /*worker*/) {
      const index begin = tiles.begin(tile), length = tiles.length(tile);
      cpu::tile_offset flagged[cpu::flags_per_tile], others[cpu::flags_per_tile];
      const index count = list_both(flags + begin, length, flagged, others);
      const index before = chain.publish(tile, count);
      cpu::copy_listed(in + begin, flagged, count, out_true + before);
      cpu::copy_listed(in + begin, others, length - count, out_false + (begin - before));
    });
    sink(chain.total());
  }

 private:
  template <class Flags>
  static index list_both(Flags flags, index n, cpu::tile_offset* flagged, cpu::tile_offset* others) {
    index count = 0;
    for (index i = 0; i < n; ++i, ++flags) {
      flagged[count] = others[i - count] = static_cast<cpu::tile_offset>(i);
      count += static_cast<bool>(*flags);
    }
    return count;
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
