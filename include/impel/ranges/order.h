// The range algorithms that sort one range, or ask about its order.
#pragma once

#include <impel/extrema.h>
#include <impel/ranges/algorithm.h>
#include <impel/ranges/item_at.h>
#include <impel/sort.h>

#include <stdexcept>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

/// Projects the items of an input, which are `In`s, and their copies in an output of another type.
template <class In>
struct project_by_type {
  template <class OfIn, class OfOut, class Item>
  IMPEL_HOST_DEVICE decltype(auto) operator()(const OfIn& of_in, const OfOut& of_out, Item&& item) const {
    if constexpr (std::is_same_v<std::remove_cvref_t<Item>, In> || !std::is_invocable_v<const OfOut&, Item>) {
      return of_in(static_cast<Item&&>(item));
    } else {
      return of_out(static_cast<Item&&>(item));
    }
  }
};

inline namespace IMPEL_BUILD {

/// Room for the positions of the extremes of `in`.
template <class Policy, class In>
auto extreme_positions(const Policy& policy, const In& in) {
  if (in.size == 0) throw std::invalid_argument("impel::ranges: an empty range has no minimum or maximum");
  return detail::make_scratch<index>(policy, 2);
}

}  // namespace IMPEL_BUILD
}  // namespace impel::detail
IMPEL_SHARED_CODE_END

namespace impel::ranges::inline IMPEL_BUILD {

IMPEL_OVER_ONE_RANGE(sort, gives::end, takes::order);
IMPEL_OVER_ONE_RANGE(stable_sort, gives::end, takes::order);
IMPEL_OVER_ONE_RANGE(is_sorted, gives::value, takes::order);
IMPEL_OVER_ONE_RANGE(is_sorted_until, gives::position, takes::order);
IMPEL_OVER_ONE_RANGE(is_heap, gives::value, takes::order);
IMPEL_OVER_ONE_RANGE(is_heap_until, gives::position, takes::order);
IMPEL_OVER_ONE_RANGE(min_element, gives::position, takes::order);
IMPEL_OVER_ONE_RANGE(max_element, gives::position, takes::order);
IMPEL_OVER_ONE_RANGE(minmax_element, gives::min_max, takes::order);

inline constexpr auto partial_sort = detail::algorithm<gives::end(takes::split_range, takes::order, takes::projection)>(
    [](auto policy, auto& in, auto& less, auto& projection) {
      impel::partial_sort(policy, in.begin(), in.after(in.middle), in.end(), detail::projected(less, projection));
    });

inline constexpr auto nth_element = detail::algorithm<gives::end(takes::split_range, takes::order, takes::projection)>(
    [](auto policy, auto& in, auto& less, auto& projection) {
      impel::nth_element(policy, in.begin(), in.after(in.middle), in.end(), detail::projected(less, projection));
    });

inline constexpr auto partial_sort_copy =
    detail::algorithm<gives::in_out(takes::range, takes::range, takes::order, takes::projection, takes::projection)>(
        []<class OfIn, class OfOut>(auto policy, auto& in, auto& out, auto& less, OfIn& of_in, OfOut& of_out) {
          const auto sort_by = [&](auto projection) {
            return impel::partial_sort_copy(policy, in.begin(), in.end(), out.begin(), out.end(),
                                            detail::projected(less, projection));
          };
          if constexpr (detail::is_identity<OfIn> && detail::is_identity<OfOut>) {
            return sort_by(of_in);
          } else {
            return sort_by(
                detail::bind_front(detail::project_by_type<detail::value_t<decltype(in.begin())>>{}, of_in, of_out));
          }
        });

// These three return copies of items, and throw `std::invalid_argument` for an empty range.

inline constexpr auto min = detail::algorithm<gives::value(takes::range, takes::order, takes::projection)>(
    [](auto policy, auto& in, auto& less, auto& projection) {
      const auto found = detail::extreme_positions(policy, in);
      impel::min_element(steps::leaving_at(policy, found.data()), in.begin(), in.end(),
                         detail::projected(less, projection));
      return steps::item_at(policy, in.begin(), found.data());
    });

inline constexpr auto max = detail::algorithm<gives::value(takes::range, takes::order, takes::projection)>(
    [](auto policy, auto& in, auto& less, auto& projection) {
      const auto found = detail::extreme_positions(policy, in);
      impel::max_element(steps::leaving_at(policy, found.data()), in.begin(), in.end(),
                         detail::projected(less, projection));
      return steps::item_at(policy, in.begin(), found.data());
    });

inline constexpr auto minmax = detail::algorithm<gives::value(takes::range, takes::order, takes::projection)>(
    []<class Policy>(Policy policy, auto& in, auto& less, auto& projection) {
      const auto found = detail::extreme_positions(policy, in);
      impel::minmax_element(steps::leaving_at(policy, found.data()), in.begin(), in.end(),
                            detail::projected(less, projection));
      if constexpr (detail::has_destination<Policy>) {
        steps::item_at(policy, in.begin(), found.data());
        steps::item_at(policy.into(policy.destination + 1), in.begin(), found.data() + 1);
      } else {
        return std::ranges::min_max_result<detail::value_t<decltype(in.begin())>>{
            steps::item_at(policy, in.begin(), found.data()), steps::item_at(policy, in.begin(), found.data() + 1)};
      }
    });

}  // namespace impel::ranges::inline IMPEL_BUILD
