// Arithmetic on positions and lengths. Device code can call it, unlike `std::min` and its kin.
#pragma once

#include <impel/core/config.h>

#include <type_traits>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

template <class T>
IMPEL_HOST_DEVICE constexpr T smaller(T a, T b) {
  return b < a ? b : a;
}
template <class T>
IMPEL_HOST_DEVICE constexpr T larger(T a, T b) {
  return a < b ? b : a;
}
template <class T>
IMPEL_HOST_DEVICE constexpr T clamped(T value, T low, T high) {
  return detail::larger(low, detail::smaller(value, high));
}

IMPEL_HOST_DEVICE constexpr index divide_up(index n, index divisor) { return n / divisor + (n % divisor > 0 ? 1 : 0); }

/// The first position in `[low, high)` at which `holds` does, or `high`. It must hold from there on.
template <class Offset = index, class Predicate>
IMPEL_HOST_DEVICE Offset first_where(std::type_identity_t<Offset> low, std::type_identity_t<Offset> high,
                                     Predicate holds) {
  while (low < high) {
    const Offset middle = low + (high - low) / 2;
    if (holds(middle)) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  return low;
}

}  // namespace impel::detail
IMPEL_SHARED_CODE_END
