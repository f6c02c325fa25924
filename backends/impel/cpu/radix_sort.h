// All threads split the keys by the highest bits that vary. Then each bucket is sorted by one thread, or by all of them
// in the same way if it is a large share of the whole.
#pragma once

#include <impel/core/mapped.h>
#include <impel/cpu/find_first.h>
#include <impel/cpu/moved_items.h>
#include <impel/seq/radix_sort.h>

namespace impel::detail::cpu {

template <class Scheduler, class Rows>
bool rows_in_order(Rows rows, index n) {
  const auto descends = [rows](index i) { return rows.bits(i + 1) < rows.bits(i); };
  return cpu::find_first<Scheduler>(detail::mapped(descends, positions()), n - 1) == n - 1;
}

template <class Scheduler, class Context>
class radix_sorter {
  using digit = serial::digit;
  using side = serial::side;

 public:
  /// Fewer rows than this are not worth a task.
  static constexpr index shortest_tile = 16'384;

  radix_sorter(const Context& context, team<Scheduler> workers)
      : workers_(workers), counts_(context, most_tiles() * digit::max_buckets) {}

  /// Sorts the rows of `source` into the range that `result` names. Both ranges must be assignable.
  template <class Source, class Spare>
  void sort(Source source, Spare spare, index n, side result) const {
    if (cpu::rows_in_order<Scheduler>(source, n)) {
      if (result == side::source) return;
      return workers_.for_each_range(
          0, n, [=](index begin, index end) { (source + begin).move_rows(end - begin, spare + begin); });
    }
    const tiling tiles = cpu::tiles_by_count(n, smaller(most_tiles(), n / shortest_tile));
    const digit by = serial::splitting_digit<Source>(varying_bits(source, tiles), n, 16 * workers_.size());
    index starts[digit::max_buckets + 1];
    split(source, spare, tiles, by, starts);

    const index large = larger(n / (4 * workers_.size()), 4 * shortest_tile);
    workers_.for_each_task(by.buckets(), [=, &starts](index bucket, index /*worker*/) {
      const index begin = starts[bucket], length = starts[bucket + 1] - begin;
      if (length < large) serial::radix_sort(spare + begin, source + begin, length, serial::opposite(result));
    });
    for (index bucket = 0; bucket < by.buckets(); ++bucket) {
      const index begin = starts[bucket], length = starts[bucket + 1] - begin;
      if (length >= large) sort(spare + begin, source + begin, length, serial::opposite(result));
    }
  }

 private:
  index most_tiles() const { return 4 * workers_.size(); }
  index* counts_of(index tile) const { return counts_.data() + tile * digit::max_buckets; }

  template <class Source>
  std::uint64_t varying_bits(Source source, tiling tiles) const {
    std::atomic<std::uint64_t> varying = 0;
    workers_.for_each_task(tiles.count(), [=, &varying](index tile, index /*worker*/) {
      varying |= serial::varying_bits(source + tiles.begin(tile), tiles.length(tile), source.bits(0));
    });
    return varying;
  }

  /// Moves the rows to their buckets in `to`, and stores where each bucket starts and where the last one ends.
  template <class From, class To>
  void split(From from, To to, tiling tiles, digit by, index* starts) const {
    workers_.for_each_task(tiles.count(), [=, this](index tile, index /*worker*/) {
      serial::count_digits(from + tiles.begin(tile), tiles.length(tile), by, counts_of(tile));
    });
    count_earlier_tiles(tiles.count(), by.buckets(), starts);
    serial::counts_to_starts(starts, by.buckets());
    starts[by.buckets()] = tiles.n;
    workers_.for_each_task(tiles.count(), [=, this](index tile, index /*worker*/) {
      index* next = counts_of(tile);
      for (index bucket = 0; bucket < by.buckets(); ++bucket) next[bucket] += starts[bucket];
      serial::distribute_far(from + tiles.begin(tile), to, tiles.length(tile), by, next);
    });
  }

  /// Replaces each count by the sum of the earlier tiles' counts for its bucket, and stores the buckets' totals.
  void count_earlier_tiles(index tiles, index buckets, index* totals) const {
    cpu::share_out<Scheduler>(buckets, [=, this](index first, index last) {
      for (index bucket = first; bucket < last; ++bucket) totals[bucket] = 0;
      for (index tile = 0; tile < tiles; ++tile) {
        index* counts = counts_of(tile);
        for (index bucket = first; bucket < last; ++bucket) {
          const index before = totals[bucket];
          totals[bucket] += std::exchange(counts[bucket], before);
        }
      }
    });
  }

  team<Scheduler> workers_;
  scratch<index, Context> counts_;
};

}  // namespace impel::detail::cpu

namespace impel::steps::inline IMPEL_BUILD {

template <class Scheduler>
struct radix_sort_step<cpu::backend<Scheduler>> {
  template <class Context, class Keys, class Values, class Order>
  static void run(const Context& context, Keys keys, Values values, index n, Order order) {
    using Rows = serial::rows<Order::value, Keys, Values>;
    using Sorter = cpu::radix_sorter<Scheduler, Context>;
    if (n < 2 * Sorter::shortest_tile) return radix_sort_step<serial::backend>::run(context, keys, values, n, order);
    const Rows items{keys, values};
    if (cpu::rows_in_order<Scheduler>(items, n)) return;

    const cpu::team<Scheduler> workers(n / Sorter::shortest_tile);
    const Sorter sorter(context, workers);
    const serial::spare_rows<Rows, Context> room(context, n);
    const auto buffer = room.get();
    if constexpr (serial::plain_item<typename Rows::value>) {
      sorter.sort(items, buffer, n, serial::side::source);
    } else {
      cpu::with_items_moved_to(buffer.values, context, workers, values, n, [&] {
        workers.for_each_range(0, n, [=](index begin, index end) {
          serial::assign_n<serial::transfer::copy>(keys + begin, end - begin, buffer.keys + begin);
        });
        sorter.sort(buffer, items, n, serial::side::spare);
      });
    }
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
