// Scans each tile into a buffer, then adds what came before it. Every item is read once.
#pragma once

#include <impel/core/mapped.h>
#include <impel/cpu/chain.h>
#include <impel/cpu/vectorize.h>
#include <impel/seq/scan.h>

namespace impel::steps::inline IMPEL_BUILD {

template <class Scheduler>
struct scan_step<cpu::backend<Scheduler>> {
  template <class Context, class In, class Out, class Start, class Op>
  static void run(const Context& context, In in, index n, Out out, Start start, Op op) {
    using T = typename Start::value_type;
    const cpu::tiling tiles{n, cpu::items_per_tile<T>};
    const auto run_here = [&] { scan_step<serial::backend>::run(context, in, n, out, std::move(start), op); };
    if (n <= tiles.width) return run_here();
    const cpu::team<Scheduler> workers(tiles.count());
    // Other types go tile by tile even on one thread, to round the same on any number.
    if (std::is_integral_v<T> && workers.size() == 1) return run_here();

    const cpu::tile_buffers<T, Context> buffers(context, workers.size(), tiles.width);
    cpu::chain<T, Context> chain(context, tiles.count());
    chain.run(workers, [&chain, &buffers, &start, tiles, in, out, op](index tile, index worker) {
      const index begin = tiles.begin(tile), length = tiles.length(tile);
      serial::item_list<T> sums(buffers.of(worker));
      T first = tile == 0 ? first_sum(start, in, op) : static_cast<T>(*(in + begin));
      T total = append_sums(std::move(first), in + begin, length, op, sums, out + begin);
      std::optional<T> before = chain.publish(tile, std::move(total), op);
      write(start, before, buffers.of(worker), length, out + begin, op);
    });
  }

 private:
  template <class Start, class In, class Op, class T = typename Start::value_type>
  static T first_sum(const Start& start, In in, Op& op) {
    if constexpr (Start::has_init) {
      T init = start.init;
      return static_cast<T>(op(init, static_cast<T>(*in)));
    } else {
      return static_cast<T>(*in);
    }
  }

  /// `sum` already includes the first item. Meanwhile memory has time to fetch the lines that `out` will write.
  template <class T, class In, class Op, class Out>
  static T append_sums(T sum, In in, index n, Op& op, serial::item_list<T>& sums, Out out) {
    const auto add_next = [&](T& to) { to = static_cast<T>(op(to, static_cast<T>(*++in))); };
    constexpr index block = 8;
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

  template <class Start, class T, class Out, class Op>
  static void write(const Start& start, std::optional<T>& before, T* sums, index n, Out out, Op& op) {
    if constexpr (Start::is_exclusive) {
      *out = before ? *before : start.init;
      ++out, --n;
    }
    if (before) {
      const auto add_before = [&](T& sum) { return static_cast<T>(op(*before, std::move(sum))); };
      cpu::assign_in_blocks(detail::mapped(add_before, sums), n, out);
    } else {
      serial::assign_n<serial::transfer::copy>(sums, n, out);
    }
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
