// Merges on the calling thread while that is cheap. The rest is cut into equal pieces, each merged by itself.
#pragma once

#include <impel/cpu/merge_path.h>
#include <impel/seq/merge.h>
#include <impel/seq/vectors/vectorize.h>

namespace impel::detail::cpu {

/// The part of a merge in which the ranges take turns. Before it and after it, one of them gives all the items.
template <class A, class B, class Less>
[[gnu::always_inline]] inline serial::window interleaved_part(A a, B b, cut length, Less& less) {
  constexpr index least = 16;  // A shorter stretch is not worth a search.
  if (length.a == 0 || length.b == 0) return {length, length, length.a + length.b};
  const auto a_is_later = [&](index i, index j) { return static_cast<bool>(less(*(b + j), *(a + i))); };
  cut front{0, 0}, back = length;
  if (length.a > least && !a_is_later(least, 0)) {
    if (!a_is_later(length.a - 1, 0)) return {{length.a, 0}, {length.a, 0}, length.a};
    front.a = serial::first_where(least, length.a, [&](index i) { return a_is_later(i, 0); });
  } else if (length.b > least && a_is_later(0, least)) {
    if (a_is_later(0, length.b - 1)) return {{0, length.b}, {0, length.b}, length.b};
    front.b = serial::first_where(least, length.b, [&](index j) { return !a_is_later(0, j); });
  }
  if (length.a - front.a > least && a_is_later(length.a - least, length.b - 1)) {
    back.a = serial::first_where(front.a, length.a - least, [&](index i) { return a_is_later(i, length.b - 1); });
  } else if (length.b - front.b > least && !a_is_later(length.a - 1, length.b - least)) {
    back.b = serial::first_where(front.b, length.b - least, [&](index j) { return !a_is_later(length.a - 1, j); });
  }
  return {front, back, front.a + front.b};
}

/// Whether the items of two ranges are numbers that `less` can compare in copies.
template <class A, class B, class Less, class T = value_t<A>>
concept compares_numbers =
    std::is_arithmetic_v<T> && std::is_same_v<std::remove_cvref_t<reference_t<A>>, T> &&
    std::is_same_v<std::remove_cvref_t<reference_t<B>>, T> && requires(Less& less, const T& x) { less(x, x); };

/// Four comparisons are under way at once, and only pointers leave registers for that. So numbers that other iterators
/// give are first copied to arrays.
template <class A, class B, class Out, class Less>
void merge_without_branches(A a, B b, cut length, Out out, Less& less) {
  constexpr auto copy = serial::transfer::copy;
  if constexpr (!(std::is_pointer_v<A> && std::is_pointer_v<B>) && compares_numbers<A, B, Less>) {
    using T = value_t<A>;
    constexpr index width = 32'768 / sizeof(T);
    T room[width];
    while (const index count = smaller(length.a + length.b, width)) {
      const cut part = serial::merge_path(a, length.a, b, length.b, count, less);
      serial::merge<copy>(cpu::as_array(a, part.a, room), part.a, cpu::as_array(b, part.b, room + part.a), part.b, out,
                          less);
      length = {length.a - part.a, length.b - part.b};
      out += count;
    }
  } else {
    serial::merge<copy>(a, length.a, b, length.b, out, less);
  }
}

}  // namespace impel::detail::cpu

namespace impel::steps::inline IMPEL_BUILD {

template <class Scheduler>
struct merge_step<cpu::backend<Scheduler>> {
  template <class Context, class A, class B, class Out, class Less>
  static void run(const Context& /*context*/, A a, index a_length, B b, index b_length, Out out, Less less) {
    const auto cut_after = [=](cpu::cut from, index count) {
      const cpu::cut more =
          serial::merge_path(a + from.a, a_length - from.a, b + from.b, b_length - from.b, count, less);
      return cpu::cut{from.a + more.a, from.b + more.b};
    };
    auto merge = [=, way = cpu::faster_way()](cpu::cut from, cpu::cut to) mutable {
      constexpr auto copy = serial::transfer::copy;
      const auto copy_between = [&](cpu::cut first, cpu::cut last) {
        const Out place = serial::assign_n<copy>(a + first.a, last.a - first.a, out + (first.a + first.b));
        serial::assign_n<copy>(b + first.b, last.b - first.b, place);
      };
      const serial::window part = cpu::interleaved_part(a + from.a, b + from.b, {to.a - from.a, to.b - from.b}, less);
      const cpu::cut front{from.a + part.front.a, from.b + part.front.b},
          back{from.a + part.back.a, from.b + part.back.b};
      copy_between(from, front);
      if (part.length() > 0) {
        const cpu::cut length{back.a - front.a, back.b - front.b};
        const A own_a = a + front.a;
        const B own_b = b + front.b;
        const Out place = out + (front.a + front.b);
        const auto with_branches = [&] { serial::merge_forwards<copy>(own_a, length.a, own_b, length.b, place, less); };
        if constexpr (serial::branch_free<A, B, Out>) {
          const auto without = [&] { cpu::merge_without_branches(own_a, own_b, length, place, less); };
          way.run(part.length(), a_length + b_length - to.a - to.b, without, with_branches);
        } else {
          with_branches();
        }
      }
      copy_between(back, to);
    };
    const cpu::cut done = cpu::merge_while_cheap<Scheduler>({a_length, b_length}, cut_after, merge);
    const index timed = done.a + done.b, rest = a_length + b_length - timed;
    if (rest == 0) return;

    // It takes no memory, whose lack would leave some items moved and others not.
    constexpr index most_pieces = 2048;
    const index wanted = cpu::smaller(cpu::divide_up(rest, cpu::piece_width(timed)), +most_pieces);
    const cpu::team<Scheduler> workers(wanted);
    const cpu::tiling pieces =
        cpu::tiles_by_count(rest, cpu::smaller(wanted, cpu::larger(rest / 16'384, 8 * workers.size())));
    cpu::cut room[most_pieces + 1], *const cuts = room;
    cpu::find_cuts<Scheduler>(cuts, pieces.count(), [=](index k) { return cut_after(done, pieces.begin(k)); });
    cpu::parts untaken(pieces.count(), workers.size());  // Neighbouring pieces are one stream from memory.
    workers.for_each_task(workers.size(), [&untaken, cuts, merge](index /*task*/, index worker) mutable {
      untaken.drain(worker, [&](index piece) { merge(cuts[piece], cuts[piece + 1]); });
    });
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
