// Searches tiles in order, and takes no more once one has a true flag.
#pragma once

#include <impel/cpu/threads/pacing.h>
#include <impel/seq/vectors/vectorize.h>

namespace impel::detail::cpu {

template <class Scheduler, class Flags>
index find_first(Flags flags, index n) {
  index found = n;
  auto search_here = [&](index begin, index end) {
    if (found < n) return;
    const index position = begin + cpu::first_flagged(flags + begin, end - begin);
    if (position < end) found = position;
  };
  const index done = cpu::run_first_tasks<Scheduler>(n, n, search_here);
  if (done == n || found < n) return found;

  const team<Scheduler> workers(n - done);
  tiling tiles = cpu::tiles_by_count(n - done, 8 * workers.size());
  tiles.width = smaller(tiles.width, index{32'768});
  std::atomic<index> first = n;
  workers.for_each_task(tiles.count(), [&first, flags, tiles, done](index tile, index /*worker*/) {
    const index begin = done + tiles.begin(tile), offset = cpu::first_flagged(flags + begin, tiles.length(tile));
    if (offset == tiles.length(tile)) return true;
    index best = first.load();
    while (begin + offset < best && !first.compare_exchange_weak(best, begin + offset)) continue;
    return false;
  });
  return first.load();
}

}  // namespace impel::detail::cpu

namespace impel::steps::inline IMPEL_BUILD {

template <class Scheduler>
struct find_first_step<cpu::backend<Scheduler>> {
  template <class Context, class Flags, class Sink>
  static void run(const Context& /*context*/, Flags flags, index n, Sink sink) {
    sink(cpu::find_first<Scheduler>(flags, n));
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
