// Each tile publishes how many runs begin in it, and the fold of the one that is still open at its end. The tile in
// which the next run begins closes that one, so a long run is folded by all the tiles that it covers.
#pragma once

#include <impel/core/mapped.h>
#include <impel/cpu/flag_bits.h>
#include <impel/cpu/fold.h>
#include <impel/seq/reduce_by_key.h>
#include <impel/seq/vectors/run_sums.h>
#include <impel/seq/vectors/vectorize.h>

namespace impel::detail::cpu {

/// Flags the keys after the first that start a run.
template <class Keys, class Equal>
auto later_heads(Keys keys, Equal equal) {
  return detail::mapped([equal](auto&& left, auto&& right) { return !equal(left, right); }, keys, keys + 1);
}

/// What some neighbouring items amount to.
template <class T>
struct run_summary {
  index heads;  ///< How many runs begin among them.
  T open;       ///< The fold of their values, from the last head on if there is one.
};

template <class Op>
struct join_summaries {
  Op op;

  template <class T>
  run_summary<T> operator()(run_summary<T>& left, run_summary<T> right) const {
    if (right.heads > 0) return {left.heads + right.heads, std::move(right.open)};
    return {left.heads, static_cast<T>(op(left.open, std::move(right.open)))};
  }
};

}  // namespace impel::detail::cpu

namespace impel::steps::inline IMPEL_BUILD {

template <class Scheduler>
struct reduce_by_key_step<cpu::backend<Scheduler>> {
  template <class Context, class Keys, class Values, class KeysOut, class ValuesOut, class Equal, class Op, class Sink>
  static void run(const Context& context, Keys keys, Values values, index n, KeysOut keys_out, ValuesOut values_out,
                  Equal equal, Op op, Sink sink) {
    using T = value_t<Values>;
    const cpu::tiling tiles = cpu::cached_tiles<T>(n - 1);  // Of the items after the first.
    if (tiles.n <= (cpu::sums_runs_in_vectors<Op, T> ? 128 : tiles.width)) {
      return reduce_by_key_step<serial::backend>::run(context, keys, values, n, keys_out, values_out, equal, op, sink);
    }
    cpu::relay<Scheduler, cpu::run_summary<T>, Context> relay(context, tiles);
    *keys_out = *keys;
    auto total = relay.run({1, static_cast<T>(*values)}, cpu::join_summaries<Op>{op}, [=](const auto& turn) {
      const cpu::flag_bits heads(cpu::later_heads(keys + turn.begin, equal), turn.length);
      const Values own = values + (turn.begin + 1);
      const index open = heads.count() > 0 ? heads.last() : 0;
      auto before = turn.publish({heads.count(), cpu::fold<T>(own + open, turn.length - open, op)});
      if (heads.count() == 0) return;
      heads.copy(keys + (turn.begin + 1), keys_out + before.heads);
      close_runs(std::move(before.open), heads, own, values_out + (before.heads - 1), op);
    });
    *(values_out + (total.heads - 1)) = std::move(total.open);
    sink(total.heads);
  }

 private:
  static constexpr index block = 1024;

  /// Writes the fold of the run before each head. `sum` is that of the first one's values in earlier tiles.
  template <class T, class Values, class Out, class Op>
  static void close_runs(T sum, const cpu::flag_bits& heads, Values values, Out out, Op& op) {
    if constexpr (serial::copies_bytes<Values, Out>) {
      if (heads.count() == heads.last() + 1) {  // Each value is a run of its own.
        *out = sum;
        serial::assign_n<serial::transfer::copy>(values, heads.last(), out + 1);
        return;
      }
    }
    if constexpr (cpu::sums_runs_in_vectors<Op, T>) {
      // Where runs are long, the branch at the end of each costs less than a sum for every item.
      if (heads.last() < 256 * heads.count()) return close_short_runs(sum, heads, values, out);
    }
    cpu::flag_bits::cursor<true> cursor(heads, 0);
    index at = 0;
    for (index left = heads.count(); left > 0; --left, ++out) {
      const index head = cursor.next();
      if (head - at >= 64) {
        sum = static_cast<T>(op(sum, cpu::fold<T>(values, head - at, op)));
        values += head - at;
      } else {
        for (; at < head; ++at, ++values) sum = static_cast<T>(op(sum, static_cast<T>(*values)));
      }
      *out = std::move(sum);
      if (left == 1) break;
      sum = static_cast<T>(*values);
      ++values;
      at = head + 1;
    }
  }

  template <class T, class Values, class Out>
  static void close_short_runs(T sum, const cpu::flag_bits& heads, Values values, Out out) {
    for (index first = 0, end = heads.last() + 1; first < end; first += block) {
      const index length = cpu::smaller(+block, end - first);
      const cpu::flag_bits ends(heads.words(), first, length);
      alignas(64) T sums[block];
      const T* const items = cpu::as_array(values, length, sums);
      if constexpr (std::is_integral_v<T>) {
        sum = subtract_running_sums(sum, ends, items, length, sums, out);
      } else {
        sum = cpu::sum_runs<cpu::restart::from_item>(sum, T{}, ends.words(), items, length, sums);
        ends.copy(+sums, out);
      }
      out += ends.count();
    }
  }

  /// Integers wrap, so a run's total is the difference of two running sums that know nothing of runs. Returns the sum
  /// of the run that is left open.
  template <class T, class Out>
  static T subtract_running_sums(T sum, const cpu::flag_bits& ends, const T* items, index n, T* sums, Out out) {
    const auto minus = [](cpu::lane_t<T> x, cpu::lane_t<T> y) { return static_cast<T>(x - y); };
    const T last = items[n - 1];
    cpu::sum_rows<true>(sum, items, static_cast<int>(n), sums, 0);
    T at_ends[1 + block];
    at_ends[0] = 0;
    ends.copy(sums, at_ends + 1);
    cpu::assign_items(detail::mapped(minus, at_ends + 1, +at_ends), ends.count(), out);
    return minus(last, minus(at_ends[ends.count()], sums[n - 1]));
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
