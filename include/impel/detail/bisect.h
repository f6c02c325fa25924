// The binary searches, as one thread does them. Each takes a range of `n` items and returns a position in it.
#pragma once

#include <impel/core/result.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

/// The length of the prefix for which `holds(item)`.
struct find_partition_point {
  template <class It, class Predicate>
  IMPEL_HOST_DEVICE index operator()(It items, index n, const Predicate& holds) const {
    index low = 0;
    while (n > 0) {
      const index half = n >> 1;
      It middle = detail::advanced(items, half);
      if (holds(*middle)) {
        items = ++middle;
        low += half + 1;
        n -= half + 1;
      } else {
        n = half;
      }
    }
    return low;
  }
};

struct find_lower_bound {
  template <class It, class Less, class T>
  IMPEL_HOST_DEVICE index operator()(It items, index n, const Less& less, T&& value) const {
    return find_partition_point{}(items, n, [&](auto&& item) { return static_cast<bool>(less(item, value)); });
  }
};

struct find_upper_bound {
  template <class It, class Less, class T>
  IMPEL_HOST_DEVICE index operator()(It items, index n, const Less& less, T&& value) const {
    return find_partition_point{}(items, n, [&](auto&& item) { return !less(value, item); });
  }
};

struct find_equal_range {
  template <class It, class Less, class T>
  IMPEL_HOST_DEVICE index_pair operator()(It items, index n, const Less& less, T&& value) const {
    const index low = find_lower_bound{}(items, n, less, value);
    return {low, low + find_upper_bound{}(detail::advanced(items, low), n - low, less, value)};
  }
};

/// Whether any item equals `value`.
struct find_equal {
  template <class It, class Less, class T>
  IMPEL_HOST_DEVICE bool operator()(It items, index n, const Less& less, T&& value) const {
    const index low = find_lower_bound{}(items, n, less, value);
    return low < n && !less(value, *detail::advanced(items, low));
  }
};

}  // namespace impel::detail
IMPEL_SHARED_CODE_END
