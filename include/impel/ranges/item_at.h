// Gives the caller an item whose position an earlier call has left in scratch, with no wait in between.
#pragma once

#include <impel/steps/direct.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

struct read_item {
  template <class Items>
  IMPEL_HOST_DEVICE value_t<Items> operator()(Items items, const index* position) const {
    return static_cast<value_t<Items>>(*detail::advanced(items, *position));
  }
};

/// Returns a copy of `items[*position]`, or under `.into` stores it.
template <class Policy, class Items>
auto item_at(const Policy& policy, Items items, const index* position) {
  return steps::evaluate<value_t<Items>>(policy, detail::bind_front(read_item{}, items), position);
}

/// The policy for an inner call that follows the standard and leaves its result at `destination`.
template <class Policy>
auto leaving_at(const Policy& policy, index* destination) {
  return detail::context_of(policy).template with_dialect<dialect::standard>().into(destination);
}

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
