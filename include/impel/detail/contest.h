// Finds extreme items by a reduction in which they compete two at a time.
#pragma once

#include <impel/detail/algorithm.h>
#include <impel/detail/finish.h>
#include <impel/seq/vectors/vectorize.h>
#include <impel/steps/direct.h>
#include <impel/steps/reduce.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

enum class extreme { first_smallest, first_largest, last_largest };

/// The position of the entrant that stands for no item. It never wins, and no comparison sees it.
inline constexpr index no_entrant = -1;

/// An item that is cheap to copy travels with its position, so that it is read only once.
template <class T>
struct copied_entrant {
  T item;
  index position;

  template <class Item>
  IMPEL_HOST_DEVICE static copied_entrant of(Item&& item, index position) {
    return {static_cast<T>(static_cast<Item&&>(item)), position};
  }
  template <class It>
  IMPEL_HOST_DEVICE T& read(const It& /*first*/) {
    return item;
  }
  IMPEL_HOST_DEVICE static copied_entrant none() { return {T(), no_entrant}; }
};

/// Any other item stays where it is.
struct placed_entrant {
  index position;

  template <class Item>
  IMPEL_HOST_DEVICE static placed_entrant of(Item&& /*item*/, index position) {
    return {position};
  }
  template <class It>
  IMPEL_HOST_DEVICE decltype(auto) read(const It& first) const {
    return *detail::advanced(first, position);
  }
  IMPEL_HOST_DEVICE static placed_entrant none() { return {no_entrant}; }
};

template <class T>
using entrant_t =
    std::conditional_t<std::is_trivially_copy_constructible_v<T> && std::is_trivially_destructible_v<T> &&
                           std::is_default_constructible_v<T> && std::is_copy_assignable_v<T> && sizeof(T) <= 32,
                       copied_entrant<T>, placed_entrant>;

/// Whether an item beats one that comes before it.
template <extreme Wanted, class Less, class Earlier, class Later>
IMPEL_HOST_DEVICE bool displaces(const Less& less, Earlier&& earlier, Later&& later) {
  if constexpr (Wanted == extreme::first_smallest) {
    return static_cast<bool>(less(later, earlier));
  } else if constexpr (Wanted == extreme::first_largest) {
    return static_cast<bool>(less(earlier, later));
  } else {
    return !static_cast<bool>(less(later, earlier));
  }
}

/// The most extreme of `n` numbers, of which there is at least one. It is a NaN only if they all are.
template <extreme Wanted, class Less, int VectorBytes, class T>
T best_number(const T* numbers, index n) {
  const auto better = [](T a, T b) {
    return (Wanted == extreme::first_smallest ? Less{}(b, a) : Less{}(a, b)) ? b : a;
  };
  if constexpr (std::is_floating_point_v<T>) {
    // A NaN never takes the lead, but would never lose it either.
    while (n > 1 && __builtin_isnan(*numbers) != 0) ++numbers, --n;
  }
  constexpr index width = VectorBytes / sizeof(T), lanes = 4 * width, line = 64 / sizeof(T), ahead = 32 * line;
  T best = *numbers;
  if (n >= lanes) {
    T leaders[lanes];
    IMPEL_HOST_UNROLL
    for (T& leader : leaders) leader = best;
    for (; n >= lanes; n -= lanes, numbers += lanes) {
      IMPEL_HOST_UNROLL
      for (index i = 0; i < lanes; i += line) serial::prefetch<serial::access::read>(numbers, ahead + i);
      IMPEL_HOST_UNROLL
      for (index i = 0; i < lanes; ++i) leaders[i] = better(leaders[i], numbers[i]);
    }
    for (index i = 0; i < width; ++i) {
      leaders[i] =
          better(better(leaders[i], leaders[i + width]), better(leaders[i + 2 * width], leaders[i + 3 * width]));
    }
    for (index i = 0; i < width; ++i) best = better(best, leaders[i]);
  }
  for (index i = 0; i < n; ++i) best = better(best, numbers[i]);
  return best;
}

/// On the host, numbers compete in blocks of this many, which vector instructions can do if they keep no positions.
inline constexpr index contest_block = 2048;

/// The contest for one extreme item, whose result is its position. An empty range gives position zero, its end.
template <class Entrant, extreme Wanted>
struct single_contest {
  using state = Entrant;
  using result = index;

  IMPEL_HOST_DEVICE static state start() { return Entrant::none(); }

  template <class Item>
  IMPEL_HOST_DEVICE static state enter(Item&& item, index position) {
    return Entrant::of(static_cast<Item&&>(item), position);
  }

  template <class It, class Less>
  IMPEL_HOST_DEVICE static state play_in_order(const It& first, const Less& less, state earlier, state later) {
    if (detail::displaces<Wanted>(less, earlier.read(first), later.read(first))) earlier = later;
    return earlier;
  }

  template <class It, class Less>
  IMPEL_HOST_DEVICE static state play(const It& first, const Less& less, state a, state b) {
    const state earlier = a.position < b.position ? a : b, later = a.position < b.position ? b : a;
    return earlier.position == no_entrant ? later : play_in_order(first, less, earlier, later);
  }

  IMPEL_HOST_DEVICE result operator()(const state& winner) const {
    return winner.position == no_entrant ? 0 : winner.position;
  }

  /// The whole contest as one loop, for iterators that cannot jump to a position.
  template <class It, class Less>
  IMPEL_HOST_DEVICE static result walk(It item, index n, const Less& less) {
    It best = item;
    index position = 0;
    for (index i = 1; i < n; ++i) {
      if (detail::displaces<Wanted>(less, *best, *++item)) {
        best = item;
        position = i;
      }
    }
    return position;
  }

  /// The best of a block of numbers, with the position of the block.
  template <class Less, int VectorBytes, class T>
  static state enter_block(const T* block, index length, index position) {
    return {detail::best_number<Wanted, Less, VectorBytes>(block, length), position};
  }

  /// Finds the winner in its block.
  template <class T>
  static result locate(const state& winner, const T* numbers, index n) {
    index first = winner.position, last = serial::smaller(first + contest_block, n) - 1;
    if constexpr (Wanted == extreme::last_largest) {
      while (first < last && numbers[last] != winner.item) --last;
      return last;
    } else {
      const auto is_winner = [item = winner.item](T number) { return number == item; };
      return first + cpu::first_flagged(detail::mapped(is_winner, numbers + first), last - first);
    }
  }
};

/// Two contests in one pass.
template <class First, class Second>
struct double_contest {
  struct state {
    typename First::state first;
    typename Second::state second;
  };
  using result = index_pair;

  IMPEL_HOST_DEVICE static state start() { return {First::start(), Second::start()}; }

  template <class Item>
  IMPEL_HOST_DEVICE static state enter(Item&& item, index position) {
    return {First::enter(item, position), Second::enter(item, position)};
  }

  template <class It, class Less>
  IMPEL_HOST_DEVICE static state play(const It& first, const Less& less, const state& a, const state& b) {
    return {First::play(first, less, a.first, b.first), Second::play(first, less, a.second, b.second)};
  }

  template <class It, class Less>
  IMPEL_HOST_DEVICE static state play_in_order(const It& first, const Less& less, const state& a, const state& b) {
    return {First::play_in_order(first, less, a.first, b.first),
            Second::play_in_order(first, less, a.second, b.second)};
  }

  IMPEL_HOST_DEVICE result operator()(const state& winners) const {
    return {First{}(winners.first), Second{}(winners.second)};
  }

  template <class It, class Less>
  IMPEL_HOST_DEVICE static result walk(It item, index n, const Less& less) {
    return {First::walk(item, n, less), Second::walk(item, n, less)};
  }

  template <class Less, int VectorBytes, class T>
  static state enter_block(const T* block, index length, index position) {
    return {First::template enter_block<Less, VectorBytes>(block, length, position),
            Second::template enter_block<Less, VectorBytes>(block, length, position)};
  }

  template <class T>
  static result locate(const state& winners, const T* numbers, index n) {
    return {First::locate(winners.first, numbers, n), Second::locate(winners.second, numbers, n)};
  }
};

template <class Contest>
struct enter_contest {
  template <class Item>
  IMPEL_HOST_DEVICE typename Contest::state operator()(Item&& item, index position) const {
    return Contest::enter(static_cast<Item&&>(item), position);
  }
};

template <class Contest, class It, class Less>
struct play_contest {
  using is_commutative = void;  // Positions settle ties.
  using has_ordered_form = void;
  using state = typename Contest::state;

  It first;
  Less less;

  IMPEL_HOST_DEVICE state operator()(const state& a, const state& b) const { return Contest::play(first, less, a, b); }
  IMPEL_HOST_DEVICE state in_order(const state& a, const state& b) const {
    return Contest::play_in_order(first, less, a, b);
  }
};

template <class Contest, class It, class Less>
IMPEL_HOST_DEVICE play_contest<Contest, It, callable_t<Less>> playing(It first, Less less) {
  return {first, detail::as_callable(less)};
}

template <class Contest, class It, class Less, class Map>
IMPEL_HOST_DEVICE auto rebuild(const play_contest<Contest, It, Less>& whole, Map& map) {
  return detail::playing<Contest>(map.aside(whole.first), map.function(whole.less));
}

template <class It, extreme Wanted>
using contest_for = single_contest<entrant_t<value_t<It>>, Wanted>;

/// An array of numbers in their natural order or its reverse.
template <class It, class Less, class T = value_t<It>>
concept plainly_ordered = contiguous<It> && std::is_arithmetic_v<T> && !std::is_same_v<T, bool> &&
                          !std::is_volatile_v<std::remove_reference_t<reference_t<It>>> &&
                          (is_operator<Less, less, T> || is_operator<Less, greater, T>);

template <class Contest, class T, class Less>
struct enter_by_block {
  const T* numbers;
  index n;

  typename Contest::state operator()(index block) const {
    const index begin = block * contest_block, length = serial::smaller(n - begin, index{contest_block});
    return cpu::with_widest_vectors([first = numbers + begin, length, begin](auto bytes) {
      return Contest::template enter_block<Less, decltype(bytes)::value>(first, length, begin);
    });
  }
};

template <class... Parameters, class Bases>
inline constexpr index cpu::items_behind<mapped_iterator<callable<enter_by_block<Parameters...>>, Bases>> =
    contest_block;

inline namespace IMPEL_BUILD {

template <class Contest>
struct contest_of_blocks {
  template <class Context, class T, class Less, class Sink>
  void operator()(const Context& context, const T* numbers, index n, Less less, Sink sink) const {
    if (n == 0) return sink(Contest{}(Contest::start()));
    const enter_by_block<Contest, T, function_of<Less>> enter{numbers, n};
    const auto winner = steps::reduce(context, detail::mapped(enter, positions()), cpu::divide_up(n, contest_block),
                                      Contest::start(), detail::playing<Contest>(numbers, less));
    sink(Contest::locate(winner, numbers, n));
  }
};

/// Finishes with the result of `Contest` among `n` items.
template <class Contest, class Policy, class It, class Length, class Less, class Finish>
IMPEL_HOST_DEVICE auto hold_contest(const Policy& policy, It first, Length n, Less less, Finish finish) {
  if constexpr (steps::runs_in_host_code<Policy> && plainly_ordered<It, Less>) {
    return steps::run_for<steps::direct_step, typename Contest::result>(policy, finish, contest_of_blocks<Contest>{},
                                                                        first, n, detail::as_callable(less));
  } else if constexpr (random_access<It>) {
    return steps::reduce(policy, detail::mapped(enter_contest<Contest>{}, first, positions()), n, Contest::start(),
                         detail::playing<Contest>(first, less), detail::chained(Contest{}, finish));
  } else {
    return detail::deliver(policy, Contest::walk(first, detail::count_of(n), detail::as_callable(less)), finish);
  }
}

}  // namespace IMPEL_BUILD

}  // namespace impel::detail
IMPEL_SHARED_CODE_END
