// Scans each tile into a buffer, then adds what came before it. Integers may be grouped freely, and take
// shorter ways. Sums of floats by `plus` take the vector code of tree_scan.h.
#pragma once

#include <impel/core/mapped.h>
#include <impel/cpu/fold.h>
#include <impel/cpu/tree_scan.h>
#include <impel/seq/scan.h>

namespace impel::steps::inline IMPEL_BUILD {

template <class Scheduler>
struct scan_step<cpu::backend<Scheduler>> {
  template <class Context, class In, class Out, class Start, class Op>
  static void run(const Context& context, In in, index n, Out out, Start start, Op op) {
    using T = typename Start::value_type;
    if constexpr (cpu::sums_in_vectors<Op, T> && std::is_integral_v<T> && cpu::array_of<In, T> &&
                  std::is_same_v<Out, T*>) {
      T init{};
      if constexpr (Start::has_init) init = start.init;
      if (n > 64) return sum_integers<Start::is_exclusive>(context, init, in, n, out);
    } else if constexpr (cpu::sums_in_vectors<Op, T>) {
      if (n > (std::is_integral_v<T> ? 1024 : 256)) {
        return reproducible_scan_step<cpu::backend<Scheduler>>::run(context, in, n, out, start, op);
      }
    } else if (n > (std::is_pointer_v<In> ? cpu::cached_tiles<T>(n).width : few)) {
      if constexpr (Start::has_init) {
        return scan_from<Start::is_exclusive>(context, std::move(start.init), in, n, out, op);
      } else {
        auto first = static_cast<T>(*in);
        return scan_from<false, true>(context, std::move(first), ++in, n - 1, out, op);
      }
    }
    if constexpr (std::is_arithmetic_v<T> && !std::is_pointer_v<In>) {
      if (n > 3) return scan_few(context, in, n, out, start, op);
    }
    scan_step<serial::backend>::run(context, in, n, out, std::move(start), op);
  }

 private:
  static constexpr index few = 4096;

  /// Adds in order, on this thread. If the numbers are costly to compute, other threads do that first.
  template <class Context, class In, class Out, class Start, class Op>
  static void scan_few(const Context& context, In in, index n, Out out, Start start, Op op) {
    using T = typename Start::value_type;
    const cpu::timed_item<Scheduler, T> first(in, n);
    const scratch<T, Context> items(context, first.is_costly ? n - 1 : 0);  // Before `out` overwrites an item.
    T sum = first.item;
    if constexpr (Start::has_init) sum = tree::join(op, start.init, sum);
    if constexpr (Start::is_exclusive) {
      *out = start.init;
    } else {
      *out = sum;
    }
    const std::conditional_t<Start::is_exclusive, exclusive_from<T>, inclusive_from<T>> rest{sum};
    if (first.is_costly) {
      cpu::read_items<Scheduler>(++in, n - 1, items.data());
      return scan_step<serial::backend>::run(context, items.data(), n - 1, ++out, rest, op);
    }
    // A product must not fuse with the sum here, or the bits would depend on the clock.
    const auto stored = [](auto&& item) -> T {
      const std::conditional_t<cpu::shows_grouping<T>, volatile T, T> copy = static_cast<T>(item);
      return copy;
    };
    scan_step<serial::backend>::run(context, detail::mapped(stored, ++in), n - 1, ++out, rest, op);
  }

  /// Integers may be grouped in any way, so a tile that is alone needs one pass.
  template <bool Exclusive, class Context, class T>
  static void sum_integers(const Context& context, T init, const T* in, index n, T* out) {
    using Sum = cpu::lane_t<T>;
    if (n <= 4 * few) return cpu::sum_rows<Exclusive>(init, in, static_cast<int>(n), out, 0);
    const cpu::tiling tiles = cpu::cached_tiles<T>(n);
    cpu::relay<Scheduler, Sum, Context> relay(context, tiles);
    const bool overlaps = !cpu::stable_array<T>(in, out);
    const cpu::tile_buffers<T, Context> copies(context, overlaps ? relay.workers() : 0, tiles.width);
    const index lap = relay.workers() * tiles.width;
    relay.run(static_cast<Sum>(init), std::plus<Sum>{}, [=, &copies](const auto& turn) {
      const auto length = static_cast<int>(turn.length);
      const T* items = in + turn.begin;
      const Sum* const known = turn.alone();
      if (overlaps && !known) items = tree::copy_items(items, length, copies.of(turn.worker));
      const Sum before = known ? *known : turn.publish(static_cast<Sum>(cpu::sum_columns(items, length)));
      const Sum left_out = Exclusive ? static_cast<Sum>(items[length - 1]) : 0;
      cpu::sum_rows<Exclusive>(static_cast<T>(before), items, length, out + turn.begin, known ? 0 : lap);
      if (known) turn.pass_on(static_cast<Sum>(left_out + static_cast<Sum>(out[turn.begin + length - 1])));
    });
  }

  /// If `WritesInit`, that is the first output. It waits for the memory, since `out` may be the input.
  template <bool Exclusive, bool WritesInit = false, class Context, class T, class In, class Out, class Op>
  static void scan_from(const Context& context, T init, In in, index n, Out out, Op op) {
    const cpu::tiling tiles = cpu::cached_tiles<T>(n);
    cpu::relay<Scheduler, T, Context> relay(context, tiles);
    const cpu::tile_buffers<T, Context> buffers(context, cpu::larger(relay.workers(), index{1}), tiles.width);
    if constexpr (WritesInit) {
      *out = init;
      ++out;
    }
    const index lap = relay.workers() * tiles.width;
    // Inlined in several places, `op` could fuse other products in each, and the clock chooses among those places.
    const auto join = [op](T& left, T right)
                          __attribute__((noinline)) { return static_cast<T>(op(left, std::move(right))); };
    relay.run(std::move(init), join, [&buffers, in, out, op, lap](const auto& turn) __attribute__((noinline)) {
      In from = in + turn.begin;
      Out to = out + turn.begin;
      if constexpr (!cpu::shows_grouping<T>) {
        if (turn.alone()) return turn.pass_on(serial::scan<Exclusive>(*turn.alone(), from, turn.length, to, op));
      }
      if constexpr (serial::plain_item<T> && !std::is_floating_point_v<T>) {
        if (const T* const array = cpu::stable_array<T>(in, out)) {  // To read it twice is cheaper than to copy it.
          return scan_array<Exclusive>(turn, array + turn.begin, to, op, lap);
        }
      }
      T* const buffer = buffers.of(turn.worker);
      serial::item_list<T> sums(buffer);
      T before = turn.publish(append_sums(from, turn.length, op, sums, to));
      if constexpr (Exclusive) {
        *to = before;
        ++to;
      }
      const auto add_before = [&before, &op](T& sum) { return static_cast<T>(op(before, std::move(sum))); };
      cpu::assign_items(detail::mapped(add_before, buffer), turn.length - (Exclusive ? 1 : 0), to);
    });
  }

  /// Folds a tile and then scans it. A worker's next tile is a `lap` further on.
  template <bool Exclusive, class Turn, class T, class Out, class Op>
  static void scan_array(const Turn& turn, const T* items, Out out, Op& op, index lap) {
    const index n = turn.length;
    if constexpr (cpu::shows_grouping<T>) {
      scan_blocks<Exclusive>(turn.publish(fold_blocks(items, n, op)), items, n, out, op, lap);
    } else {
      scan_blocks<Exclusive>(turn.publish(cpu::fold<T>(items, n, op)), items, n, out, op, lap);
    }
  }

  template <class T>
  static constexpr int block_of = sizeof(T) < 8    ? 16
                                  : sizeof(T) < 16 ? 8
                                                   : 4;

  // Inlined, the next two would keep their sums in memory.
  template <class T, class Op>
  [[gnu::noinline]] static T fold_blocks(const T* items, index n, Op& op) {
    const index head = (n - 1) % block_of<T> + 1;
    T total = serial::fold(*items, items + 1, head - 1, op);
    for (items += head, n -= head; n > 0; n -= block_of<T>)
      total = static_cast<T>(op(total, serial::fold_block<T, block_of<T>>(items, op)));
    return total;
  }

  template <bool Exclusive, class T, class Out, class Op>
  [[gnu::noinline]] static void scan_blocks(T sum, const T* items, index n, Out out, Op& op, index lap) {
    const index head = (n - 1) % block_of<T> + 1;
    sum = serial::scan<Exclusive>(sum, items, head, out, op);
    for (n -= head; n > 0; n -= block_of<T>) {  // The items are in the cache, and memory would be idle.
      serial::prefetch<serial::access::read_later>(items, lap);
      serial::prefetch<serial::access::write>(out, 32 * block_of<T>);
      sum = serial::scan<Exclusive>(sum, items, block_of<T>, out, op);
    }
  }

  /// Returns the last sum. Meanwhile memory has time to fetch the lines that `out` will write.
  template <class T, class In, class Op, class Out>
  static T append_sums(In in, index n, Op& op, serial::item_list<T>& sums, Out out) {
    const auto add_next = [&](T& to) { to = static_cast<T>(op(to, static_cast<T>(*++in))); };
    constexpr index block = 8;
    auto sum = static_cast<T>(*in);
    sums.append(sum);
    index i = 1;
    for (; i + block <= n; i += block) {
      serial::prefetch<serial::access::read>(in, 2048 / index{sizeof(value_t<In>)});
      serial::prefetch<serial::access::write>(out, i);
      if constexpr (std::is_floating_point_v<T>) {
        // A float addition is slow to finish, so only one in a block waits for the block before.
        T before = sum, within = static_cast<T>(*++in);
        IMPEL_HOST_UNROLL
        for (index k = 0; k < block; ++k) {
          if (k > 0) add_next(within);
          sums.append(sum = static_cast<T>(op(before, T{within})));
        }
      } else {
        IMPEL_HOST_UNROLL
        for (index k = 0; k < block; ++k) add_next(sum), sums.append(sum);
      }
    }
    for (; i < n; ++i) add_next(sum), sums.append(sum);
    return sum;
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
