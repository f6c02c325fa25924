// Folds a range, or each run of equal keys in it, into one value.
#pragma once

#include <impel/core/optional_policy.h>
#include <impel/execution_policy.h>
#include <impel/steps/reduce.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::inline IMPEL_BUILD {

/// Returns the fold of `init` and the items, in the type of `init`. `op` must be associative, but need not commute.
template <policy Policy, class It, detail::end_of<It> End, class T = detail::value_t<It>, class Op = plus<>>
IMPEL_HOST_DEVICE auto reduce(Policy&& policy, It first, End last, T init = T(), Op op = {}) {
  return steps::reduce(policy, first, detail::length_of(first, last), init, op);
}
IMPEL_POLICY_IS_OPTIONAL(reduce)

}  // namespace impel::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
