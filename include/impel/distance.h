// Measures a range, in host or device code.
#pragma once

#include <impel/iterator/iterator_traits.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel {

/// The number of items from `first` to `last`. It may be negative for random access iterators.
template <class It>
IMPEL_HOST_DEVICE constexpr iterator_difference_t<It> distance(It first, It last) {
  if constexpr (detail::random_access<It>) {
    return last - first;
  } else {
    iterator_difference_t<It> length = 0;
    for (; first != last; ++first) ++length;
    return length;
  }
}

}  // namespace impel
IMPEL_SHARED_CODE_END
