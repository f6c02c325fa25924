// Cuts both ranges so that no match is split. Each piece lists the items that it keeps, learns where they go, and
// copies them there.
#pragma once

#include <impel/cpu/flag_list.h>
#include <impel/cpu/merge_path.h>
#include <impel/seq/merge.h>
#include <impel/seq/set_operation.h>

namespace impel::detail::cpu {

/// A cut after `taken` items, or one fewer, that leaves the i-th of some equal items in `a` with the i-th in `b`.
template <class A, class B, class Less>
cut balanced_path(A a, index a_length, B b, index b_length, index taken, Less& less) {
  const cut at = cpu::merge_path(a, a_length, b, b_length, taken, less);
  if (at.a == 0 || at.b == b_length) return at;
  // Each range is compared only with the other, since `less` need not accept two items of one.
  const A a_item = a + (at.a - 1);
  const B b_item = b + at.b;
  if (less(*a_item, *b_item)) return at;

  const cut begin{cpu::first_where(0, at.a, [&](index i) { return !less(*(a + i), *b_item); }),
                  cpu::first_where(0, at.b, [&](index j) { return !less(*(b + j), *a_item); })};
  const cut equal{cpu::first_where(at.a, a_length, [&](index i) { return less(*b_item, *(a + i)); }) - begin.a,
                  cpu::first_where(at.b, b_length, [&](index j) { return less(*a_item, *(b + j)); }) - begin.b};
  const index passed = taken - begin.a - begin.b, matches = smaller(equal.a, equal.b);
  if (passed <= 2 * matches) return {begin.a + passed / 2, begin.b + passed / 2};
  const index from_a = equal.a == matches ? matches : passed - matches;
  return {begin.a + from_a, begin.b + passed - from_a};
}

/// Lists the items that `Rule` keeps until either range ends, and stores that point in `reached`. An entry is twice
/// the item's position, plus one if it is in `b`.
template <class Rule, class A, class B, class Less>
index list_kept(A a, B b, cut lengths, Less& less, tile_offset* list, cut& reached) {
  index count = 0, i = 0, j = 0;
  while (i < lengths.a && j < lengths.b) {
    const bool only_a = static_cast<bool>(less(*a, *b));
    const bool only_b = (serial::small_item<value_t<A>> || !only_a) && (static_cast<bool>(less(*b, *a)) & !only_a);
    list[count] = static_cast<tile_offset>(2 * i + (-index{only_b} & (2 * (j - i) + 1)));
    count += (Rule::only_in_first & only_a) | (Rule::only_in_second & only_b) | (Rule::matched & !(only_a | only_b));
    a += !only_b, i += !only_b;
    b += !only_a, j += !only_a;
  }
  reached = {i, j};
  return count;
}

template <class Rule, class A, class B, class Out>
Out copy_kept(A a, B b, const tile_offset* list, index count, Out out) {
  for (index k = 0; k < count; ++k, ++out) {
    const index position = list[k] / 2;
    const bool in_b = list[k] % 2 != 0;
    if constexpr (!Rule::only_in_second) {
      *out = *(a + position);
    } else if constexpr (serial::branch_free<A, B, Out>) {
      serial::assign_either(in_b, a + position * !in_b, b + position * in_b, out);
    } else if (in_b) {
      *out = *(b + position);
    } else {
      *out = *(a + position);
    }
  }
  return out;
}

}  // namespace impel::detail::cpu

namespace impel::steps::inline IMPEL_BUILD {

template <class Scheduler>
struct set_operation_step<cpu::backend<Scheduler>> {
  template <class Context, class A, class B, class Out, class Less, class Rule, class Sink>
  static void run(const Context& context, A a, index a_length, B b, index b_length, Out out, Less less, Rule rule,
                  Sink sink) {
    const index n = a_length + b_length;
    if (n <= cpu::too_few_to_list) {
      return set_operation_step<serial::backend>::run(context, a, a_length, b, b_length, out, less, rule, sink);
    }
    const cpu::tiling pieces{n, piece_width};
    cpu::offset_chain<Context> chain(context, pieces.count());
    const scratch<cpu::cut, Context> room(context, pieces.count() + 1);
    cpu::cut* const cuts = room.data();
    cpu::find_cuts<Scheduler>(cuts, pieces.count(), [=](index k) {
      return cpu::balanced_path(a, a_length, b, b_length, pieces.begin(k), less);
    });

    chain.run(cpu::team<Scheduler>(pieces.count()), [=, &chain](index piece, index /*worker*/) {
      const cpu::cut from = cuts[piece], lengths{cuts[piece + 1].a - from.a, cuts[piece + 1].b - from.b};
      cpu::tile_offset list[piece_width + 1];
      cpu::cut reached{};
      const index listed = cpu::list_kept<Rule>(a + from.a, b + from.b, lengths, less, list, reached);
      const cpu::cut rest{Rule::only_in_first ? lengths.a - reached.a : 0,
                          Rule::only_in_second ? lengths.b - reached.b : 0};

      const index offset = chain.publish(piece, listed + rest.a + rest.b);
      const Out end = cpu::copy_kept<Rule>(a + from.a, b + from.b, list, listed, out + offset);
      serial::assign_n<serial::transfer::copy>(a + (from.a + reached.a), rest.a, end);
      if constexpr (Rule::only_in_second) {
        serial::assign_n<serial::transfer::copy>(b + (from.b + reached.b), rest.b, end);
      }
    });
    sink(chain.total());
  }

 private:
  static constexpr index piece_width = 16'384;
};

}  // namespace impel::steps::inline IMPEL_BUILD
