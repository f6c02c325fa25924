// Sums floats by key, with the bits that core/fixed_tree.h gives a scan whose sums know where runs end. The size of
// such a sum sets the `Depth` of a strand.
//
// A first pass turns the keys into bits, and folds the run that is open at the end of each tile, which is often short.
// Those folds tell each tile how to begin.
#pragma once

#include <impel/core/run_sums.h>
#include <impel/cpu/reduce_by_key.h>
#include <impel/seq/fixed_tree.h>
#include <impel/seq/vectors/run_span.h>

namespace impel::detail::cpu {

/// The spans of a tile, once they are folded.
template <class T, int Depth>
class run_tile {
  using span = run_span<T, Depth>;

 public:
  static constexpr int size = tree::spans_per_tile * span::size;
  static constexpr join_summaries<plus<T>> join{};

  /// What is kept of a tile between the passes.
  struct alignas(cache_line) record {
    std::uint64_t ends[size / 64 + 1];  ///< A bit for each item that ends a run, but for the last of all.
    run_summary<T> sum;                 ///< Of the tile, and later of all before it.
  };

  /// Folds the spans from that of the `first` item on. The sums before that item must add to no later one.
  template <bool Exclusive, class Values>
  void fold(Values values, int first, int length, const record& tile, T reset) {
    spans_ = (length + span::size - 1) / span::size;
    int i = 0;
    for (; i < first / span::size; ++i, values += span::size) through_[i] = {};
    for (; i < spans_; ++i) {
      T* const folds = sums_ + i * span::size;
      const T* const items = next_span(values, smaller(length - i * span::size, +span::size), folds);
      const auto* const ends = reinterpret_cast<const unsigned char*>(tile.ends) + i * span::size / 8;
      folded_[i].template fold<Exclusive>(items, ends, reset, folds);
      through_[i] = {folded_[i].ended(), folded_[i].open_sum()};
    }
    cpu::join_by_halves(spans_, [this](int earlier, int k) { through_[k] = join(through_[earlier], through_[k]); });
  }

  T open_sum() const { return through_[spans_ - 1].open; }

  /// Writes the sums of a wholly folded tile to `size` places, which may be `sums()`. The next tile follows `values`.
  template <class Values>
  void scan(run_summary<T> start, T* out, Values values) {
    for (int i = 0, first = 0; i < spans_; ++i, first += span::size) {
      const T before = i == 0 ? start.open : join(start, through_[i - 1]).open;
      folded_[i].scan(before, sums_ + first, out + first, values, size + first);
    }
  }

  T* sums() { return sums_; }

 private:
  /// The next `count` values as a whole span: their own array, or else copies in `room`. Moves `values` past them.
  template <class Values>
  static const T* next_span(Values& values, int count, T* room) {
    if constexpr (array_of<Values, T>) {
      if (count == span::size) return (values += count) - count;
    }
    __builtin_memset(room + count, 0, (span::size - count) * sizeof(T));
    return tree::copy_items(values, count, room);
  }

  alignas(64) T sums_[size];
  span folded_[tree::spans_per_tile];
  run_summary<T> through_[tree::spans_per_tile];  ///< The fold of the tile up to the end of each span.
  int spans_;
};

/// Calls `finish(record, begin, length)` for each tile, once its record tells how it begins.
template <class Scheduler, int Depth, bool Exclusive, class Context, class Keys, class Values, class Equal, class T,
          class Finish>
void for_each_run_tile(const Context& context, Keys keys, Values values, index n, Equal equal, T reset, Finish finish) {
  using tile = run_tile<T, Depth>;
  using record = typename tile::record;
  const tiling tiles{n, tile::size};
  const scratch<record, Context> room(context, tiles.count());
  record* const records = room.data();

  cpu::share_out<Scheduler>(tiles.count(), [=](index i, index last) {
    for (; i < last; ++i) {
      const index begin = tiles.begin(i), flags = smaller(tiles.width, n - 1 - begin);
      for (index back = 1; back < 32 * Depth; back += 64 / sizeof(T)) {  // The last span.
        serial::prefetch<serial::access::read>(values, begin + tile::size - back);
      }
      const flag_bits ends(cpu::later_heads(keys + begin, equal), flags);
      record& own = *::new (static_cast<void*>(records + i)) record{};
      serial::assign_n<serial::transfer::copy>(ends.words(), cpu::divide_up(flags, 64), +own.ends);
      if (flags < tiles.width) break;
      tile tail;
      tail.template fold<Exclusive>(values + begin, ends.count() > 0 ? static_cast<int>(ends.last()) : 0, tile::size,
                                    own, reset);
      own.sum = {ends.count(), tail.open_sum()};
    }
  });
  auto starts = tree::tile_starts<run_summary<T>>::from(inclusive_from<run_summary<T>>{{0, reset}});
  for (index i = 0; i < tiles.count(); ++i) {
    starts.append(tile::join, std::exchange(records[i].sum, starts.next(tile::join).value()));
  }
  cpu::share_out<Scheduler>(tiles.count(), [=](index i, index last) {
    for (; i < last; ++i) finish(records[i], tiles.begin(i), static_cast<int>(tiles.length(i)));
  });
}

template <class Scheduler, int Depth, class Context, class Keys, class Values, class Out, class Start, class Equal>
void scan_runs_in_tree(const Context& context, Keys keys, Values values, index n, Out out, Start start, Equal equal) {
  using T = typename Start::value_type;
  using tile = run_tile<T, Depth>;
  T reset = no_addend<T>;
  if constexpr (Start::is_exclusive) reset = start.init;
  const auto finish = [=](const typename tile::record& record, index begin, int length) {
    tile own;
    own.template fold<Start::is_exclusive>(values + begin, 0, length, record, reset);
    T* to = own.sums();
    if constexpr (std::is_same_v<Out, T*>) {
      if (length == tile::size) to = out + begin;
    }
    own.scan(record.sum, to, values + begin);
    if (to == own.sums()) serial::assign_n<serial::transfer::copy>(to, length, out + begin);
  };
  cpu::for_each_run_tile<Scheduler, Depth, Start::is_exclusive>(context, keys, values, n, equal, reset, finish);
}

/// Returns the number of runs.
template <class Scheduler, int Depth, class Context, class Keys, class Values, class KeysOut, class ValuesOut,
          class Equal>
index reduce_runs_in_tree(const Context& context, Keys keys, Values values, index n, KeysOut keys_out,
                          ValuesOut values_out, Equal equal) {
  using T = value_t<Values>;
  using tile = run_tile<T, Depth>;
  if (n == 0) return 0;
  index runs = 0;
  *keys_out = *keys;
  const auto finish = [=, &runs](const typename tile::record& record, index begin, int length) {
    const bool is_last = begin + length == n;
    const flag_bits ends(+record.ends, 0, is_last ? length - 1 : length);
    if (ends.count() == 0 && !is_last) return;
    tile own;
    own.template fold<false>(values + begin, 0, length, record, no_addend<T>);
    own.scan(record.sum, own.sums(), values + begin);
    ends.copy(own.sums(), values_out + record.sum.heads);
    ends.copy(keys + (begin + 1), keys_out + (record.sum.heads + 1));
    if (!is_last) return;
    runs = record.sum.heads + ends.count() + 1;
    *(values_out + (runs - 1)) = own.sums()[length - 1];
  };
  cpu::for_each_run_tile<Scheduler, Depth, false>(context, keys, values, n, equal, no_addend<T>, finish);
  return runs;
}

/// No step is specialized for this, so it leads to a step's default.
template <class Scheduler>
struct by_default;

}  // namespace impel::detail::cpu

namespace impel::steps::inline IMPEL_BUILD {

template <class Scheduler>
struct reproducible_scan_by_key_step<cpu::backend<Scheduler>> {
  template <class Context, class Keys, class Values, class Out, class Start, class Equal, class Op>
  static void run(const Context& context, Keys keys, Values values, index n, Out out, Start start, Equal equal,
                  [[maybe_unused]] Op op) {
    using T = typename Start::value_type;
    if constexpr (cpu::sums_runs_by_strand<Op, T>) {
      cpu::scan_runs_in_tree<Scheduler, tree::depth<run_sum<T>>>(context, keys, values, n, out, start, equal);
    } else {
      reproducible_scan_by_key_step<cpu::by_default<Scheduler>>::run(context, keys, values, n, out, start, equal, op);
    }
  }
};

template <class Scheduler>
struct reproducible_reduce_by_key_step<cpu::backend<Scheduler>> {
  template <class Context, class Keys, class Values, class KeysOut, class ValuesOut, class Equal, class Op, class Sink>
  static void run(const Context& context, Keys keys, Values values, index n, KeysOut keys_out, ValuesOut values_out,
                  Equal equal, [[maybe_unused]] Op op, Sink sink) {
    using T = value_t<Values>;
    if constexpr (cpu::sums_runs_by_strand<Op, T>) {
      sink(cpu::reduce_runs_in_tree<Scheduler, tree::depth<numbered_run_sum<T>>>(context, keys, values, n, keys_out,
                                                                                 values_out, equal));
    } else {
      reproducible_reduce_by_key_step<cpu::by_default<Scheduler>>::run(context, keys, values, n, keys_out, values_out,
                                                                       equal, op, sink);
    }
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
