// Each tile lists its flagged items, learns where they go, and copies them there.
#pragma once

#include <impel/cpu/flag_list.h>
#include <impel/seq/select.h>

namespace impel::steps::inline IMPEL_BUILD {

template <class Scheduler>
struct select_step<cpu::backend<Scheduler>> {
  template <class Context, class In, class Flags, class Out, class Sink>
  static void run(const Context& context, In in, Flags flags, index n, Out out, Sink sink) {
    const cpu::tiling tiles{n, cpu::flags_per_tile};
    sink(cpu::count_by_tile<Scheduler>(context, tiles.count(), [tiles, in, flags, out](index tile, auto publish) {
      const index begin = tiles.begin(tile);
      const Flags own = flags + begin;
      cpu::tile_offset kept[cpu::flags_per_tile];
      const index count = cpu::list_tile(static_cast<bool>(*own), own, tiles.length(tile), kept);
      cpu::copy_listed(in + begin, kept, count, out + publish(count));
    }));
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
