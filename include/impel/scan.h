// Writes the running folds of a range, or of each run of equal keys in it. `op` must be associative, but need not
// commute. Each scan returns the end of its output, which may be the same range as an input.
#pragma once

#include <impel/detail/algorithm.h>
#include <impel/detail/argument_order.h>
#include <impel/steps/scan_by_key.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

inline namespace IMPEL_BUILD {

template <class Policy, class In, class Length, class Out, class Start, class Op>
IMPEL_HOST_DEVICE auto scan_items(const Policy& policy, In in, Length n, Out out, Start start, Op op) {
  steps::scan(policy, in, n, out, start, op);
  return steps::known_end(policy, out, n);
}

/// Scans the values of each run by themselves. `start` is `inclusive` or `exclusive_from`.
template <class Policy, class Keys, class End, class Values, class Out, class Equal, class Op, class Start>
IMPEL_HOST_DEVICE auto scan_runs(const Policy& policy, Keys keys, End keys_last, Values values, Out out, Equal equal,
                                 Op op, Start start) {
  const auto n = detail::length_of(keys, keys_last);
  steps::scan_by_key(policy, keys, values, n, out, start, equal, op);
  return steps::known_end(policy, out, n);
}

}  // namespace IMPEL_BUILD

}  // namespace impel::detail

namespace impel::inline IMPEL_BUILD {

/// Writes to `out[i]` the fold of the items up to and including the i-th, in the items' type. A wider output does not
/// widen the sums.
template <policy Policy, class In, detail::end_of<In> End, class Out, class Op = plus<>>
IMPEL_HOST_DEVICE auto inclusive_scan(Policy&& policy, In first, End last, Out out, Op op = {}) {
  IMPEL_CALL(policy, reads(first, last).overwrites(out));
  return detail::scan_items(policy, first, detail::length_of(first, last), out,
                            detail::inclusive<detail::value_t<In>>{}, op);
}

/// `inclusive_scan` that starts from `init`. The first order of arguments is Thrust's, and sums in the type that `op`
/// returns. The second is the standard's. That order, or the standard's rules, sum in the type of `init`.
///     auto inclusive_scan([policy,] In first, End last, Out out, T init, Op op);
///     auto inclusive_scan([policy,] In first, End last, Out out, Op op, T init);
template <policy Policy, class In, detail::end_of<In> End, class Out, class A, class B>
IMPEL_HOST_DEVICE auto inclusive_scan(Policy&& policy, In first, End last, Out out, A a, B b) {
  IMPEL_CALL(policy, reads(first, last).overwrites(out));
  const auto [start, op] = detail::scan_arguments<Policy, detail::value_t<In>>(a, b);
  return detail::scan_items(policy, first, detail::length_of(first, last), out, start, op);
}
IMPEL_POLICY_IS_OPTIONAL(inclusive_scan)

/// Writes to `out[i]` the fold of `init` and the items before the i-th, in the type of `init`.
template <policy Policy, class In, detail::end_of<In> End, class Out, class T = detail::value_t<In>, class Op = plus<>>
IMPEL_HOST_DEVICE auto exclusive_scan(Policy&& policy, In first, End last, Out out, T init = T(), Op op = {}) {
  IMPEL_CALL(policy, reads(first, last).overwrites(out));
  return detail::scan_items(policy, first, detail::length_of(first, last), out,
                            detail::exclusive_from<T>{std::move(init)}, op);
}
IMPEL_POLICY_IS_OPTIONAL(exclusive_scan)

/// An `inclusive_scan` of the values of each run of keys whose neighbours are `equal`. It sums in the values' type. The
/// keys need not be sorted.
template <policy Policy, class Keys, detail::end_of<Keys> End, class Values, class Out, class Equal = equal_to<>,
          class Op = plus<>>
IMPEL_HOST_DEVICE auto inclusive_scan_by_key(Policy&& policy, Keys keys_first, End keys_last, Values values_first,
                                             Out out, Equal equal = {}, Op op = {}) {
  IMPEL_CALL(policy, reads(keys_first, keys_last, values_first).overwrites(out));
  return detail::scan_runs(policy, keys_first, keys_last, values_first, out, equal, op,
                           detail::inclusive<detail::value_t<Values>>{});
}
IMPEL_POLICY_IS_OPTIONAL(inclusive_scan_by_key)

/// An `exclusive_scan` from `init` of the values of each run of keys whose neighbours are `equal`. Each run starts from
/// `init`, and sums in its type.
template <policy Policy, class Keys, detail::end_of<Keys> End, class Values, class Out,
          class T = detail::value_t<Values>, class Equal = equal_to<>, class Op = plus<>>
IMPEL_HOST_DEVICE auto exclusive_scan_by_key(Policy&& policy, Keys keys_first, End keys_last, Values values_first,
                                             Out out, T init = T(), Equal equal = {}, Op op = {}) {
  IMPEL_CALL(policy, reads(keys_first, keys_last, values_first).overwrites(out));
  return detail::scan_runs(policy, keys_first, keys_last, values_first, out, equal, op,
                           detail::exclusive_from<T>{std::move(init)});
}
IMPEL_POLICY_IS_OPTIONAL(exclusive_scan_by_key)

}  // namespace impel::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
