// How `top_k` finds a pivot that few items precede, but at least k. Items are ordered by key and then by position.
//
// Each of some groups draws items at random, and its winner is the first of them in that order. The number of winners
// among the first x of all items is binomial, whatever the input. So a winner of the right rank is a good pivot in all
// but one call in a billion. The seed is unpredictable, and the result of `top_k` does not depend on it.
#pragma once

#include <impel/core/index_math.h>

#include <cstdint>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

struct lottery {
  static constexpr int groups = 1024;

  index k;
  index most_draws;  ///< Of one group.
  index capacity;    ///< The most items that may precede the pivot, with the pivot itself.
  std::uint64_t seed;

  /// More draws leave fewer items to sort. All groups together make `per_root` times the root of the number of items.
  struct effort {
    int per_root, least_draws;
  };
  static constexpr effort on_host{4, 1}, on_device{16, 128};  // A warp makes 128 draws in the time of one.

  /// For up to `n` items.
  IMPEL_HOST_DEVICE static lottery plan(index n, index k, effort spent, std::uint64_t seed) {
    const auto in_all = static_cast<index>(spent.per_root * __builtin_sqrt(static_cast<double>(n)));
    const index draws = detail::larger<index>(in_all / groups + 1, spent.least_draws);
    return {k, draws, 2 * k + 150 * detail::divide_up(n, draws * groups), seed};
  }

  /// How many each group draws from `n > capacity` items: so many that about half the winners are among the first k.
  IMPEL_HOST_DEVICE index draws(index n) const { return detail::clamped((n - n / 4) / k, index{1}, most_draws); }

  /// The position of one of them.
  IMPEL_HOST_DEVICE index draw(index n, int group, index number) const {
    std::uint64_t bits = seed + static_cast<std::uint64_t>(number * groups + group) * 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    bits = (bits ^ bits >> 32) * 0xd6e8feb86659fd93;
    return static_cast<index>(__uint128_t{bits} * static_cast<std::uint64_t>(n) >> 64);
  }

  /// How many winners precede the pivot: more than will be among the first k, by Bernstein's or Hoeffding's bound.
  IMPEL_HOST_DEVICE int pivot_rank(index n) const {
    const float share = static_cast<float>(k) / static_cast<float>(n), hits = share * static_cast<float>(draws(n));
    const float expected = groups * hits / (1 + (hits - share) / 2);  // Or a little less.
    return static_cast<int>(expected + detail::smaller(8 + __builtin_sqrtf(64 + 48 * expected), 111.0F));
  }

  IMPEL_HOST_DEVICE bool has_worked(index listed) const { return listed >= k && listed <= capacity; }
};

/// Whether a stable sort puts `a` before `b`.
template <class Less, class A, class B>
IMPEL_HOST_DEVICE bool precedes(Less& less, A&& a, B&& b, bool a_is_earlier) {
  return a_is_earlier ? !less(b, a) : static_cast<bool>(less(a, b));
}

/// Orders positions by their keys, and those of equal keys by themselves.
template <class Keys, class Less>
struct by_key_then_position {
  Keys keys;
  mutable Less less;

  IMPEL_HOST_DEVICE bool operator()(index a, index b) const { return detail::precedes(less, keys[a], keys[b], a < b); }
};

/// Puts `item` in place of the top of a heap, which is the last of its `size` items in the order `before`.
template <class Before>
IMPEL_HOST_DEVICE void replace_top(index* heap, index size, index top, index item, const Before& before) {
  for (index child = 2 * top + 1; child < size; top = child, child = 2 * top + 1) {
    if (child + 1 < size && before(heap[child], heap[child + 1])) ++child;
    if (!before(item, heap[child])) break;
    heap[top] = heap[child];
  }
  heap[top] = item;
}

/// Lists the positions of exactly the first `k <= n` items, rising. One thread does it, for a short range or for a
/// lottery that has failed.
template <class Keys, class Less>
IMPEL_HOST_DEVICE void shortlist_by_heap(Keys keys, index n, index k, Less less, index* list) {
  const by_key_then_position<Keys, Less> before{keys, less};
  for (index i = k; i-- > 0;) detail::replace_top(list, k, i, i, before);
  for (index i = k; i < n; ++i) {
    for (const Keys last = keys + list[0]; i < n && !less(keys[i], *last);) ++i;
    if (i < n) detail::replace_top(list, k, 0, i, before);
  }

  const auto earlier = [](index a, index b) { return a < b; };
  for (index i = k / 2; i-- > 0;) detail::replace_top(list, k, i, list[i], earlier);
  for (index size = k; --size > 0;) {
    const index displaced = list[size];
    list[size] = list[0];
    detail::replace_top(list, size, 0, displaced, earlier);
  }
}

}  // namespace impel::detail
IMPEL_SHARED_CODE_END
