// Each tile publishes how many runs begin in it, and the fold of the one that is still open at its end. The tile in
// which the next run begins closes that one, so a long run is folded by all the tiles that it covers.
#pragma once

#include <impel/core/mapped.h>
#include <impel/cpu/flag_list.h>
#include <impel/seq/reduce.h>
#include <impel/seq/reduce_by_key.h>

namespace impel::detail::cpu {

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
    if (n <= cpu::flags_per_tile) {
      return reduce_by_key_step<serial::backend>::run(context, keys, values, n, keys_out, values_out, equal, op, sink);
    }
    const cpu::tiling tiles{n, cpu::flags_per_tile};
    const cpu::join_summaries<Op> join{op};
    cpu::chain<cpu::run_summary<T>, Context> chain(context, tiles.count());
    chain.run(cpu::team<Scheduler>(tiles.count()), [=, &chain](index tile, index /*worker*/) {
      const index begin = tiles.begin(tile), length = tiles.length(tile);
      cpu::tile_offset heads[cpu::flags_per_tile];
      const index count = list_heads(keys, begin, length, equal, heads);
      const auto fold = [&](index from, index to) {
        return serial::fold_items<T>(values + (begin + from), to - from, join.op);
      };

      auto before = chain.publish(tile, {count, fold(count > 0 ? heads[count - 1] : 0, length)}, join);
      if (count == 0) return;
      const index offset = before ? before->heads : 0;
      if (before) {
        if (heads[0] > 0) before->open = static_cast<T>(join.op(before->open, fold(0, heads[0])));
        *(values_out + (offset - 1)) = std::move(before->open);
      }
      cpu::copy_listed(keys + begin, heads, count, keys_out + offset);
      write_closed_runs(values + (begin + heads[0]), heads, count, values_out + offset, join.op);
    });
    auto total = chain.total(join);
    *(values_out + (total.heads - 1)) = std::move(total.open);
    sink(total.heads);
  }

 private:
  template <class Keys, class Equal>
  static index list_heads(Keys keys, index begin, index length, Equal& equal, cpu::tile_offset* heads) {
    heads[0] = 0;
    const index known = begin == 0 ? 1 : 0, first = begin + known;  // The first key of all has no neighbour.
    const auto differ = [&equal](auto&& left, auto&& right) { return !equal(left, right); };
    const auto flags = detail::mapped(differ, keys + (first - 1), keys + first);
    return known + cpu::list_flagged(flags, known, length - known, heads + known);
  }

  /// Folds the values between each head and the next. `values` is at the first head.
  template <class Values, class Out, class Op>
  static void write_closed_runs(Values values, const cpu::tile_offset* heads, index count, Out out, Op& op) {
    using T = value_t<Values>;
    for (index run = 1; run < count; ++run, ++values, ++out) {
      auto sum = static_cast<T>(*values);
      for (index left = heads[run] - heads[run - 1]; --left > 0;)
        sum = static_cast<T>(op(sum, static_cast<T>(*++values)));
      *out = std::move(sum);
    }
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
