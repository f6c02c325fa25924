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
    const cpu::tiling tiles{n, cpu::flags_per_tile};
    sink(cpu::count_by_tile<Scheduler>(context, tiles.count(), [=](index tile, auto publish) {
      const index begin = tiles.begin(tile), length = tiles.length(tile);
      cpu::tile_offset flagged[cpu::flags_per_tile], others[cpu::flags_per_tile];
      const index count = cpu::list_flagged(flags + begin, 0, length, flagged, others);
      const index before = publish(count);
      cpu::copy_listed(in + begin, flagged, count, out_true + before);
      cpu::copy_listed(in + begin, others, length - count, out_false + (begin - before));
    }));
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
