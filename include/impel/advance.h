// Moves iterators, in host or device code.
#pragma once

#include <impel/iterator/iterator_traits.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel {

/// Moves `it` by `n` items. Only a bidirectional iterator may be given a negative `n`.
template <class It, class Distance>
IMPEL_HOST_DEVICE constexpr void advance(It& it, Distance n) {
  auto left = static_cast<detail::index>(n);
  if constexpr (detail::random_access<It>) {
    it += static_cast<iterator_difference_t<It>>(left);
  } else {
    for (; left > 0; --left) ++it;
    if constexpr (detail::traverses<It, bidirectional_traversal_tag>) {
      for (; left < 0; ++left) --it;
    }
  }
}

/// The iterator `n` items after `it`.
template <class It>
IMPEL_HOST_DEVICE constexpr It next(It it, iterator_difference_t<It> n = 1) {
  impel::advance(it, n);
  return it;
}

/// The iterator `n` items before `it`.
template <detail::traverses<bidirectional_traversal_tag> It>
IMPEL_HOST_DEVICE constexpr It prev(It it, iterator_difference_t<It> n = 1) {
  return impel::next(it, -n);
}

}  // namespace impel
IMPEL_SHARED_CODE_END
