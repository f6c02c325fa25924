// A merge sort. Each tile is sorted in the cache; then every pass merges runs in pairs, one tile of output a task.
#pragma once

#include <impel/core/mapped.h>
#include <impel/cpu/find_first.h>
#include <impel/cpu/merge_path.h>
#include <impel/cpu/moved_items.h>
#include <impel/seq/stable_sort.h>

namespace impel::detail::cpu {

/// Merges each two neighbouring runs of `width` items, which is a whole number of tiles.
template <class Scheduler, class From, class To, class Less>
void merge_pass(const team<Scheduler>& workers, From from, To to, tiling tiles, index width, Less less, cut* cuts) {
  // Cuts count the items of all first runs and of all second runs, so that they keep rising from pair to pair.
  cpu::find_cuts<Scheduler>(cuts, tiles.count(), [=](index tile) {
    const index pair = tiles.begin(tile) / (2 * width), begin = pair * 2 * width;
    const index middle = smaller(begin + width, tiles.n), end = smaller(middle + width, tiles.n);
    const cut at =
        serial::merge_path(from + begin, middle - begin, from + middle, end - middle, tiles.begin(tile) - begin, less);
    return cut{pair * width + at.a, pair * width + at.b};
  });
  workers.for_each_task(tiles.count(), [=](index tile, index /*worker*/) {
    const index skipped = tiles.begin(tile) / (2 * width) * width;
    const cut first = cuts[tile], last = cuts[tile + 1];
    serial::merge_runs(from + (skipped + first.a), last.a - first.a, from + smaller(skipped + width + first.b, tiles.n),
                       last.b - first.b, to + tiles.begin(tile), less);
  });
}

/// Sorts the items of `source` into the range that `result` names. Both ranges must be assignable.
template <class Scheduler, class Source, class Spare, class Less>
void merge_sort(const team<Scheduler>& workers, Source source, Spare spare, tiling tiles, serial::side result,
                Less less, cut* cuts) {
  using serial::side;
  side at = serial::side_after_merging(tiles.n, tiles.width) == result ? side::source : side::spare;
  workers.for_each_task(tiles.count(), [=](index tile, index /*worker*/) {
    serial::merge_sort(source + tiles.begin(tile), spare + tiles.begin(tile), tiles.length(tile), at, less);
  });
  for (index width = tiles.width; width < tiles.n; width *= 2, at = serial::opposite(at)) {
    if (at == side::source) {
      cpu::merge_pass(workers, source, spare, tiles, width, less, cuts);
    } else {
      cpu::merge_pass(workers, spare, source, tiles, width, less, cuts);
    }
  }
}

}  // namespace impel::detail::cpu

namespace impel::steps::inline IMPEL_BUILD {

template <class Scheduler>
struct stable_sort_step<cpu::backend<Scheduler>> {
  template <class Context, class Items, class Less>
  static void run(const Context& context, Items items, index n, Less less) {
    using T = value_t<Items>;
    if (n < 2 * shortest_tile) return stable_sort_step<serial::backend>::run(context, items, n, less);
    if (cpu::find_first<Scheduler>(detail::mapped(less, items + 1, items), n - 1) == n - 1) return;

    const cpu::team<Scheduler> workers(n / shortest_tile);
    const cpu::tiling tiles{n, tile_width(n, index{sizeof(T)}, workers.size())};
    const scratch<T, Context> buffer(context, n);
    const scratch<cpu::cut, Context> cuts(context, tiles.count() + 1);
    if constexpr (serial::plain_item<T>) {
      cpu::merge_sort(workers, items, buffer.data(), tiles, serial::side::source, less, cuts.data());
    } else {
      cpu::with_items_moved_to(buffer.data(), context, workers, items, n, [&] {
        cpu::merge_sort(workers, buffer.data(), items, tiles, serial::side::spare, less, cuts.data());
      });
    }
  }

 private:
  static constexpr index shortest_tile = 1024;

  /// A power of two, so that all runs but the last are full. It fits in the cache, and gives each worker several tiles.
  static index tile_width(index n, index item_bytes, index workers) {
    const index most = cpu::smaller(n / (4 * workers), index{512} * 1024 / item_bytes);
    index width = shortest_tile;
    while (2 * width <= most) width *= 2;
    return width;
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
