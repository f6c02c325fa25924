// One range of a call, however the caller spelled it.
#pragma once

#include <impel/core/length.h>
#include <impel/ranges/projection.h>
#include <impel/ranges/views.h>

#include <algorithm>
#include <cstdint>

namespace impel::detail {

template <class End>
concept is_end = !std::same_as<End, std::unreachable_sentinel_t>;

/// Gives iterators for the classic algorithms, and turns theirs back into the caller's.
/// `Range` is the caller's range, or void if they gave iterators.
template <class It, class End, class Range = void>
struct operand {
  using iterator = It;
  using plain_iterator = decltype(detail::without_views(std::declval<It>()));

  static constexpr bool is_bounded = is_end<End>;

  /// A view's own adaptor, which is host code and may point back into the view.
  static constexpr bool needs_host = std::ranges::view<std::remove_cvref_t<Range>> && !contiguous<plain_iterator> &&
                                     !requires { typename plain_iterator::system_type; } &&
                                     requires(plain_iterator it) { it.base(); };

  It origin;
  index size = PTRDIFF_MAX;  ///< An algorithm that stops early lowers it.
  index middle = 0;          ///< Only for the algorithms that take one.

  plain_iterator begin() const { return detail::without_views(origin); }
  plain_iterator after(index n) const { return detail::advanced(begin(), n); }
  plain_iterator end() const { return after(size); }
  auto begin(auto projection) const { return detail::projecting(begin(), projection); }
  auto end(auto projection) const { return detail::projecting(end(), projection); }

  /// The offset of an iterator that came from `begin()` or `begin(projection)`.
  index offset(const plain_iterator& it) const { return detail::length_of(begin(), it); }
  template <class F, class Bases>
  index offset(const mapped_iterator<F, Bases>& it) const {
    return offset(detail::part_at<0>(it.bases));
  }

  // The results for the caller. They are `dangling` if the range was a temporary that owned its items.

  auto at(index n) const { return unless_dangling(moved_on(origin, n)); }
  auto stop() const { return at(size); }

  template <class Reached>
  auto position(const Reached& it) const {
    if constexpr (std::is_same_v<Reached, It> && std::is_same_v<plain_iterator, It>) {
      return unless_dangling(it);
    } else {
      return at(offset(it));
    }
  }

  /// Up to `length` items from `start`.
  auto subrange(index start, index length = PTRDIFF_MAX) const {
    const It first = moved_on(origin, start);
    return unless_dangling(
        std::ranges::subrange<It>(first, moved_on(first, std::clamp<index>(length, 0, size - start))));
  }

 private:
  /// `advanced` for host code alone: nvcc warns, beyond any pragma, where shared code copies a view's iterator.
  static It moved_on(It it, index n) {
    impel::advance(it, n);
    return it;
  }

  static auto unless_dangling([[maybe_unused]] auto result) {
    if constexpr (std::is_void_v<Range> || std::ranges::borrowed_range<Range>) {
      return result;
    } else {
      return std::ranges::dangling{};
    }
  }
};

template <class Argument>
inline constexpr bool is_operand = false;
template <class It, class End, class Range>
inline constexpr bool is_operand<operand<It, End, Range>> = true;

template <class Range = void, class It, class End>
operand<It, End, Range> make_operand(It first, [[maybe_unused]] End last) {
  if constexpr (!is_end<End>) {
    return {first};
  } else if constexpr (std::is_same_v<It, End>) {
    return {first, detail::length_of(first, last)};
  } else if constexpr (std::sized_sentinel_for<End, It>) {
    return {first, static_cast<index>(last - first)};
  } else {
    return {first, detail::length_of(first, std::ranges::next(first, last))};
  }
}

/// Cuts ranges that are walked side by side to the length of the shortest.
template <class... Operands>
void cut_to_shortest(Operands&... operands) {
  static_assert((Operands::is_bounded || ...), "impel::ranges: at least one of the ranges must have an end");
  const index shortest = std::min({operands.size...});
  ((operands.size = shortest), ...);
}

}  // namespace impel::detail
