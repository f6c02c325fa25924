// Sorts a range, or part of it, and tells whether one is in order.
#pragma once

#include <impel/core/optional_policy.h>
#include <impel/execution_policy.h>
#include <impel/steps/radix_sort.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::inline IMPEL_BUILD {

/// Sorts the items, keeping equal ones in order. If memory runs out, they are as they were.
template <policy Policy, class It, detail::end_of<It> End, class Less = less<>>
IMPEL_HOST_DEVICE void stable_sort(Policy&& policy, It first, End last, Less less = {}) {
  steps::sort(policy, first, detail::no_values{}, detail::length_of(first, last), less);
}
IMPEL_POLICY_IS_OPTIONAL(stable_sort)

/// The same as `stable_sort`.
template <policy Policy, class It, detail::end_of<It> End, class Less = less<>>
IMPEL_HOST_DEVICE void sort(Policy&& policy, It first, End last, Less less = {}) {
  impel::stable_sort(policy, first, last, less);
}
IMPEL_POLICY_IS_OPTIONAL(sort)

/// Sorts the keys, keeping equal ones in order, and moves each value along with its key.
template <policy Policy, class Keys, detail::end_of<Keys> End, class Values, class Less = less<>>
IMPEL_HOST_DEVICE void stable_sort_by_key(Policy&& policy, Keys first, End last, Values values, Less less = {}) {
  steps::sort(policy, first, values, detail::length_of(first, last), less);
}
IMPEL_POLICY_IS_OPTIONAL(stable_sort_by_key)

/// The same as `stable_sort_by_key`.
template <policy Policy, class Keys, detail::end_of<Keys> End, class Values, class Less = less<>>
IMPEL_HOST_DEVICE void sort_by_key(Policy&& policy, Keys first, End last, Values values, Less less = {}) {
  impel::stable_sort_by_key(policy, first, last, values, less);
}
IMPEL_POLICY_IS_OPTIONAL(sort_by_key)

}  // namespace impel::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
