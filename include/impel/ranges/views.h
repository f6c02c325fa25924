// Replaces the iterators of the standard's simplest views, which device code cannot use, with impel's own.
#pragma once

#include <impel/core/lowering.h>
#include <impel/iterator/counting_iterator.h>
#include <impel/iterator/reverse_iterator.h>

#include <ranges>

namespace impel::detail {

template <class It, class Bound>
concept iterates_iota = std::same_as<It, std::ranges::iterator_t<std::ranges::iota_view<std::iter_value_t<It>, Bound>>>;

template <class It, class... Bounds>
concept iterates_iota_to = (iterates_iota<It, Bounds> || ...);

/// The type is a member of its view and cannot be deduced, so this tries each bound that the view may have.
template <class It>
concept iota_iterator = std::integral<std::iter_value_t<It>> &&
                        (iterates_iota_to<It, std::iter_value_t<It>, std::unreachable_sentinel_t> ||
                         (std::signed_integral<std::iter_value_t<It>> && iterates_iota_to<It, int, long, long long>) ||
                         (std::unsigned_integral<std::iter_value_t<It>> &&
                          iterates_iota_to<It, unsigned, unsigned long, unsigned long long>));

template <class It, template <class> class Adaptor>
inline constexpr bool is_adapted_by = false;
template <class Base, template <class> class Adaptor>
inline constexpr bool is_adapted_by<Adaptor<Base>, Adaptor> = true;

template <class It>
concept counted_iterator = requires(const It& it) {
  requires std::same_as<It, std::counted_iterator<std::remove_cvref_t<decltype(it.base())>>>;
};

/// An iterator over the same items as `it`, without the layers of `views::iota`, `take`, `counted` and `reverse`.
template <class It>
auto without_views(const It& it) {
  if constexpr (iota_iterator<It>) {
    return impel::counting_iterator<std::iter_value_t<It>>(*it);
  } else if constexpr (counted_iterator<It>) {
    return detail::without_views(it.base());
  } else if constexpr (is_adapted_by<It, std::reverse_iterator>) {
    return impel::make_reverse_iterator(detail::without_views(it.base()));
  } else {
    return it;
  }
}

/// Lets the classic algorithms take the iterators of `views::iota` to a GPU, too.
template <iota_iterator It>
auto rebuild(const It& whole, lowering<space::device>& map) {
  return map.along(detail::without_views(whole));
}

}  // namespace impel::detail
