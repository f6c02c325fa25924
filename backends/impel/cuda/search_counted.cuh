// Looks up consecutive integers, as histograms and expansions of sorted ranges do. Their bounds never fall, so those of
// a few of them leave little to search for the others.
#pragma once

#include <impel/core/bind_front.h>
#include <impel/core/mapped.h>
#include <impel/core/operators.h>
#include <impel/iterator/counting_iterator.h>
#include <impel/cuda/transform.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

template <class Values>
inline constexpr bool counts_integers = false;
template <std::integral T, class System, class Traversal, class Difference>
inline constexpr bool counts_integers<counting_iterator<T, System, Traversal, Difference>> = sizeof(T) >= sizeof(int);

template <class Items, class Values, class Less>
concept counted_search =
    counts_integers<Values> && std::is_arithmetic_v<value_t<Items>> && is_operator<Less, less, void>;

/// A count that wraps around does not rise. Nor does one from below zero, once it is compared with unsigned items.
template <class Values>
bool rises(Values values, index count) {
  using T = value_t<Values>;
  const T first = *values, last = values[count - 1];
  return (first == 0 || first > 0) && last >= first && static_cast<index>(last - first) == count - 1;
}

inline constexpr int values_per_mark = 64;

template <class Search>
struct find_mark {
  template <class Items, class Less, class Values>
  IMPEL_HOST_DEVICE index operator()(Items items, index n, const Less& less, Values values, index last,
                                     index mark) const {
    return typename Search::bound{}(items, n, less, values[smaller(mark * values_per_mark, last)]);
  }
};

template <class Search>
struct search_between_marks {
  template <class Items, class Less, class T>
  IMPEL_HOST_DEVICE auto operator()(Items items, index n, const Less& less, const index* marks, T value,
                                    index at) const {
    const index low = marks[at / values_per_mark], high = marks[at / values_per_mark + 1];
    return Search::answer(items, n, less, value, low + typename Search::bound{}(items + low, high - low, less, value));
  }
};

template <class Search, class Context, class Items, class Values, class Length, class Out, class Less>
void search_counted(const Context& context, Items items, index n, Values values, Length count, Out out, Less less) {
  const index last = bound_of(count) - 1, mark_count = last / values_per_mark + 2;
  const auto marks = detail::make_scratch<index>(context, mark_count);
  gpu::copy(context, detail::mapped(detail::bind_front(find_mark<Search>{}, items, n, less, values, last), positions()),
            mark_count, marks.data());
  const auto search = detail::bind_front(search_between_marks<Search>{}, items, n, less, marks.data());
  gpu::copy(context, detail::mapped(search, values, positions()), count, out);
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD
