// Lets the algorithms that pick items by rank agree with `sort`.
#pragma once

#include <impel/steps/radix_sort.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail::inline IMPEL_BUILD {

/// The order in which `sort` puts keys, which for floats is more than `less` says. Unlike `sorts_before`, it leaves
/// tuples of integers to `less`, which may stop at the first array of a zip.
template <class Key, class Less>
IMPEL_HOST_DEVICE auto sorting_order(Less less) {
  if constexpr (steps::orders_by_bits<Less, Key> && radix_traits<Key>::has_floats) {
    return detail::bind_front(steps::compare_radix_bits<steps::order_of<Less, Key>::value, Key>{}, identity<>{});
  } else {
    return less;
  }
}

}  // namespace impel::detail::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
