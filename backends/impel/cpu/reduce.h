// Folds tiles side by side, and then their sums from left to right.
#pragma once

#include <impel/cpu/fold.h>
#include <impel/cpu/threads/pacing.h>
#include <impel/cpu/threads/slots.h>

#include <optional>

namespace impel::steps::inline IMPEL_BUILD {

template <class Scheduler>
struct reduce_step<cpu::backend<Scheduler>> {
  template <class Context, class In, class T, class Op, class Sink>
  static void run(const Context& context, In in, index n, T sum, Op op, Sink sink) {
    const cpu::tiling tiles{n, tile_width<In, T, Op>(n)};
    const index count = tiles.count();
    auto fold_here = [&](index first, index last) {
      const index stride = cpu::shows_grouping<T> ? 1 : last - first;
      for (; first < last; first += stride) {
        const index begin = tiles.begin(first), end = tiles.begin(first + stride);
        sum = static_cast<T>(op(sum, cpu::fold<T>(in + begin, end - begin, op)));
      }
    };
    const index done = cpu::run_first_tasks<Scheduler>(count, n * cpu::items_behind<In>, fold_here);
    if (done < count) {
      const cpu::slots<std::optional<T>, Context> sums(context, count);
      cpu::team<Scheduler>(count - done).for_each_range(done, count, [&sums, tiles, in, op](index first, index last) {
        for (index tile = first; tile < last; ++tile) {
          sums[tile].emplace(cpu::fold<T>(in + tiles.begin(tile), tiles.length(tile), op));
        }
      });
      // NOLINTNEXTLINE(bugprone-unchecked-optional-access): every task has ended.
      for (index tile = done; tile < count; ++tile) sum = static_cast<T>(op(sum, std::move(*sums[tile])));
    }
    sink(std::move(sum));
  }

 private:
  /// Short ranges have small tiles, so that a few costly items are shared too. Numbers need longer ones to be fast.
  template <class In, class T, class Op>
  static index tile_width(index n) {
    constexpr index most_tiles = 2048, unit = 256, long_enough = 8192;
    if (n > most_tiles * long_enough) return unit * cpu::divide_up(n, unit * most_tiles);
    if constexpr (!std::is_arithmetic_v<T>)
      return cpu::smaller(n / 128 * (serial::plain_item<T> ? 4 : 1) + 1, +long_enough);
    if (std::is_pointer_v<In> && commutes<Op, T>) return long_enough;
    if (cpu::shows_grouping<T> ? n <= unit : n <= most_tiles) return cpu::shows_grouping<T> ? 16 : 1;
    return detail::clamped(n / 32 / unit * unit, +unit, +long_enough);
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
