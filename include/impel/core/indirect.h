// Functors that take positions in a range in place of its items.
#pragma once

#include <impel/core/bind_front.h>
#include <impel/core/length.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

struct gather_item {
  template <class In, class Position>
  IMPEL_HOST_DEVICE reference_t<In> operator()(In in, const Position& position) const {
    return *detail::advanced(in, static_cast<index>(position));
  }
};

struct compare_items_at {
  template <class Less, class It>
  IMPEL_HOST_DEVICE bool operator()(const Less& less, const It& items, index a, index b) const {
    return static_cast<bool>(less(items[a], items[b]));
  }
};

/// The comparator for positions in `items` that `less` is for the items there.
template <class It, class Less>
IMPEL_HOST_DEVICE auto by_item(It items, Less less) {
  return detail::bind_front(compare_items_at{}, detail::as_callable(less), items);
}

}  // namespace impel::detail
IMPEL_SHARED_CODE_END
