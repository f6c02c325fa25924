// Cuts both ranges so that no match is split. Each tile lists the items that it keeps, learns where they go, and copies
// them there.
#pragma once

#include <impel/core/mapped.h>
#include <impel/cpu/merge_path.h>
#include <impel/cpu/threads/relay.h>
#include <impel/seq/merge.h>
#include <impel/seq/set_operation.h>
#include <impel/seq/vectors/vectorize.h>

namespace impel::detail::cpu {

/// A cut after `taken` items, or one fewer, that leaves the i-th of some equal items in `a` with the i-th in `b`.
template <class A, class B, class Less>
cut balanced_path(A a, index a_length, B b, index b_length, index taken, Less& less) {
  const cut at = serial::merge_path(a, a_length, b, b_length, taken, less);
  if (at.a == 0 || at.b == b_length) return at;
  // Each range is compared only with the other, since `less` need not accept two items of one.
  const A a_item = a + (at.a - 1);
  const B b_item = b + at.b;
  if (less(*a_item, *b_item)) return at;

  const cut begin{serial::first_where(0, at.a, [&](index i) { return !less(*(a + i), *b_item); }),
                  serial::first_where(0, at.b, [&](index j) { return !less(*(b + j), *a_item); })};
  const cut equal{serial::first_where(at.a, a_length, [&](index i) { return less(*b_item, *(a + i)); }) - begin.a,
                  serial::first_where(at.b, b_length, [&](index j) { return less(*a_item, *(b + j)); }) - begin.b};
  const index passed = taken - begin.a - begin.b, matches = smaller(equal.a, equal.b);
  if (passed <= 2 * matches) return {begin.a + passed / 2, begin.b + passed / 2};
  const index from_a = equal.a == matches ? matches : passed - matches;
  return {begin.a + from_a, begin.b + passed - from_a};
}

/// The same, for `count` items past a cut and before another.
template <class A, class B, class Less>
cut balanced_path(A a, B b, cut from, cut end, index count, Less& less) {
  const cut reach{smaller(end.a - from.a, count), smaller(end.b - from.b, count)};
  const cut more = cpu::balanced_path(a + from.a, reach.a, b + from.b, reach.b, count, less);
  return {from.a + more.a, from.b + more.b};
}

/// Copies the items that `Rule` keeps, with branches, and returns their number. It passes a whole block of numbers at
/// once if they all come from one range, or all match.
template <class Rule, class A, class B, class Out, class Less>
index walk_sets(A a, B b, cut length, Out out, Less& less) {
  const A a_end = a + length.a;
  const B b_end = b + length.b;
  serial::set_walk<Rule, A, B, Out> walk{a, b, out};
  if constexpr (std::is_arithmetic_v<value_t<A>> && serial::branch_free<A, B, Out>) {
    constexpr index block = flag_block;
    const auto differ = [&less](auto&& x, auto&& y) {
      const bool only_a = static_cast<bool>(less(x, y)), only_b = static_cast<bool>(less(y, x));
      return only_a | only_b;
    };
    for (index stride = block; walk.a != a_end && walk.b != b_end;) {
      const cut left{static_cast<index>(a_end - walk.a), static_cast<index>(b_end - walk.b)};
      auto differences = detail::mapped(differ, walk.a, walk.b);
      if (left.a >= block && less(*(walk.a + (block - 1)), *walk.b)) {
        walk.template pass<Rule::only_in_first>(walk.a, walk.a + block);
      } else if (left.b >= block && less(*(walk.b + (block - 1)), *walk.a)) {
        walk.template pass<Rule::only_in_second>(walk.b, walk.b + block);
      } else if (smaller(left.a, left.b) >= block && !*differences && !cpu::screen_block(differences)) {
        walk.template pass<Rule::matched>(walk.a, walk.a + block);
        walk.b += block;
      } else {
        walk.until(walk.a + smaller(left.a, stride), walk.b + smaller(left.b, stride), less);
        stride *= 2;  // So ranges that have no such blocks pay next to nothing.
        continue;
      }
      stride = block;
    }
  }
  walk.finish(a_end, b_end, less);
  return walk.kept;
}

/// Lists the items of a tile that `Rule` keeps, without branches, and then copies them. Each comparison waits for the
/// one before, so a tile is three pieces that are stepped side by side.
template <class Rule, class A, class B, class Out>
class set_list {
  /// An entry is the item itself, or else twice its position, plus one if it is in `b`.
  static constexpr bool lists_items = serial::branch_free<A, B, Out> && std::is_pointer_v<A> && std::is_pointer_v<B>;
  using entry = std::conditional_t<lists_items, value_t<A>, std::uint16_t>;
  using widest_entry = std::conditional_t<serial::branch_free<A, B, Out>, value_t<A>, entry>;
  static constexpr index room = 65'536;

 public:
  /// A cut may give a tile one item more than this.
  static constexpr index widest_tile = room / larger<index>(sizeof(widest_entry), 2) - 2;

  set_list(A a, B b) : a_(a), b_(b) {}

  /// Room for a tile's small items, while the list is not in use.
  value_t<A>* buffer() { return reinterpret_cast<value_t<A>*>(bytes_); }

  /// Returns how many items are kept.
  template <class Less>
  index fill(cut end, Less& less) {
    cut at{0, 0};
    for (index k = 0; k < count; ++k) {
      const cut from = at;
      at = k + 1 == count ? end : cpu::balanced_path(a_, b_, from, end, (end.a + end.b) / count, less);
      pieces_[k] = {from, reinterpret_cast<entry*>(bytes_) + from.a + from.b};
      limits_[k] = at, lists_[k] = pieces_[k].next;
    }
    step_together(less);
    index kept = 0;
    for (index k = 0; k < count; ++k) {
      piece own = pieces_[k];
      while (safe_steps(own, k) > 0) own.step(a_, b_, less);
      kept += own.next - lists_[k];
      kept +=
          (Rule::only_in_first ? limits_[k].a - own.at.a : 0) + (Rule::only_in_second ? limits_[k].b - own.at.b : 0);
      pieces_[k] = own;
    }
    return kept;
  }

  void copy_to(Out out) const {
    constexpr auto copy = serial::transfer::copy;
    for (index k = 0; k < count; ++k) {
      const auto [at, end] = pieces_[k];
      if constexpr (lists_items) {
        out = serial::assign_n<copy>(lists_[k], end - lists_[k], out);
      } else {
        out = copy_by_position(a_, b_, lists_[k], end, out);
      }
      // At most one range has items left.
      if constexpr (Rule::only_in_first) out = serial::assign_n<copy>(a_ + at.a, limits_[k].a - at.a, out);
      if constexpr (Rule::only_in_second) out = serial::assign_n<copy>(b_ + at.b, limits_[k].b - at.b, out);
    }
  }

 private:
  static constexpr index count = 3;

  struct piece {
    cut at;
    entry* next;

    /// Passes one item, or two that match.
    template <class Less>
    [[gnu::always_inline]] void step(const A& a, const B& b, Less& less) {
      const bool only_a = is_before(a + at.a, b + at.b, less);
      const bool only_b =
          (serial::small_item<value_t<A>> || !only_a) && (is_before(b + at.b, a + at.a, less) & !only_a);
      if constexpr (lists_items) {
        ::new (static_cast<void*>(next)) entry(*(Rule::only_in_second && only_b ? b + at.b : a + at.a));
      } else {
        *next = static_cast<entry>(2 * at.a + (Rule::only_in_second ? -index{only_b} & (2 * (at.b - at.a) + 1) : 0));
      }
      next += (Rule::only_in_first & only_a) | (Rule::only_in_second & only_b) | (Rule::matched & !(only_a | only_b));
      at.a += !only_b;
      at.b += !only_a;
    }
  };

  template <class X, class Y, class Less>
  [[gnu::always_inline]] static bool is_before(X x, Y y, Less& less) {
    if constexpr (std::is_same_v<value_t<X>, value_t<Y>>) {
      return serial::goes_before(x, y, less);
    } else {
      return static_cast<bool>(less(*x, *y));
    }
  }

  /// How many more steps the k-th piece can take before either range may end.
  index safe_steps(const piece& own, index k) const {
    return smaller(limits_[k].a - own.at.a, limits_[k].b - own.at.b);
  }

  template <class Less>
  [[gnu::noinline]] void step_together(Less& less) {
    const A a = a_;
    const B b = b_;
    piece first = pieces_[0], second = pieces_[1], third = pieces_[2];
    while (index steps = smaller(smaller(safe_steps(first, 0), safe_steps(second, 1)), safe_steps(third, 2))) {
      for (; steps > 0; --steps) first.step(a, b, less), second.step(a, b, less), third.step(a, b, less);
    }
    pieces_[0] = first, pieces_[1] = second, pieces_[2] = third;
  }

  static Out copy_by_position(A a, B b, const entry* next, const entry* end, Out out) {
    for (; next != end; ++next, ++out) {
      const index position = *next / 2;
      [[maybe_unused]] const index in_b = *next % 2;
      if constexpr (!Rule::only_in_second) {  // NOLINT(bugprone-branch-clone): here `b` need not be assignable.
        *out = *(a + position);
      } else if constexpr (std::is_pointer_v<A> && std::is_pointer_v<B> && std::is_same_v<value_t<A>, value_t<B>>) {
        const std::common_type_t<A, B> ranges[] = {a, b};
        *out = ranges[in_b][position];
      } else if constexpr (serial::branch_free<A, B, Out>) {
        serial::assign_either(in_b != 0, a + (position & (in_b - 1)), b + (position & -in_b), out);
      } else if (in_b != 0) {
        *out = *(b + position);
      } else {
        *out = *(a + position);
      }
    }
    return out;
  }

  A a_;
  B b_;
  piece pieces_[count];
  cut limits_[count];
  entry* lists_[count];
  alignas(cache_line) unsigned char bytes_[room];
};

}  // namespace impel::detail::cpu

namespace impel::steps::inline IMPEL_BUILD {

template <class Scheduler>
struct set_operation_step<cpu::backend<Scheduler>> {
  template <class Context, class A, class B, class Out, class Less, class Rule, class Sink>
  static void run(const Context& context, A a, index a_length, B b, index b_length, Out out, Less less, Rule /*rule*/,
                  Sink sink) {
    using cpu::cut;
    const cut end{a_length, b_length};
    const auto cut_after = [=](cut from, index count) { return cpu::balanced_path(a, b, from, end, count, less); };

    // Small items can wait in a buffer, which lets any tile use branches where the CPU predicts them.
    constexpr bool may_buffer = serial::branch_free<A, B, Out>;
    using set_list = cpu::set_list<Rule, A, B, Out>;

    // A tile's place in the output is either `known`, or learnt by publishing its `turn`. Returns the tile's count.
    using relay = cpu::relay<Scheduler, index, Context>;
    using turn = typename relay::template turn<std::plus<index>>;
    auto run_tile = [=, way = cpu::faster_way()](cut from, cut to, const index* known, const turn* own) mutable {
      const cut length{to.a - from.a, to.b - from.b};
      index count = 0;
      bool is_listed = false;
      set_list list(a + from.a, b + from.b);
      const auto fill_list = [&] { count = list.fill(length, less), is_listed = true; };
      const auto write = [&](auto into) { count = cpu::walk_sets<Rule>(a + from.a, b + from.b, length, into, less); };
      if constexpr (may_buffer) {
        way.run(length.a + length.b, end.a + end.b - to.a - to.b, fill_list,
                [&] { known ? write(out + *known) : write(list.buffer()); });
      } else {
        known ? write(out + *known) : fill_list();
      }
      const Out into = out + (own ? own->publish(count) : *known);
      if (is_listed) list.copy_to(into);
      if constexpr (may_buffer) {
        if (!is_listed && !known) serial::assign_n<serial::transfer::copy>(list.buffer(), count, into);
      }
      return count;
    };

    index kept = 0;
    auto run_here = [&](cut from, cut to) {
      for (index left = 0; (left = to.a + to.b - from.a - from.b) > 0;) {
        const cut next =
            left <= set_list::widest_tile ? to : cpu::balanced_path(a, b, from, to, set_list::widest_tile, less);
        const index count = run_tile(std::exchange(from, next), next, &kept, nullptr);
        kept += count;
      }
    };
    const cut done = cpu::merge_while_cheap<Scheduler>(end, cut_after, run_here);
    const index timed = done.a + done.b, rest = a_length + b_length - timed;
    if (rest == 0) return sink(kept);

    const cpu::tiling tiles{rest, cpu::smaller(cpu::larger(cpu::piece_width(timed), rest / 64), set_list::widest_tile)};
    relay offsets(context, tiles);
    const scratch<cut, Context> room(context, tiles.count() + 1);
    cut* const cuts = room.data();
    cpu::find_cuts<Scheduler>(cuts, tiles.count(), [=](index k) { return cut_after(done, tiles.begin(k)); });
    const auto run_turn = [cuts, run_tile](const turn& own) mutable {
      run_tile(cuts[own.tile], cuts[own.tile + 1], own.alone(), &own);
    };
    sink(offsets.run(kept, std::plus<index>{}, run_turn, cpu::cost::worth_threads));
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
