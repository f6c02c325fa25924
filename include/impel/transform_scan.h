// Scans a functor's results for the items of a range. Each scan returns the end of its output, which may be the same
// range as the input. The first order of arguments is Thrust's, and the second the standard's.
#pragma once

#include <impel/scan.h>

namespace impel::detail {

template <class Unary, class In>
using transformed_t = std::remove_cvref_t<result_t<Unary, reference_t<In>>>;

}  // namespace impel::detail

IMPEL_SHARED_CODE_BEGIN
namespace impel::inline IMPEL_BUILD {

/// An `inclusive_scan` of `unary(item)`, in the type that `unary` returns. No type tells these two orders apart, so the
/// second holds by the standard's rules and the first otherwise.
///     auto transform_inclusive_scan([policy,] In first, End last, Out out, Unary unary, Op op);
///     auto transform_inclusive_scan([policy,] In first, End last, Out out, Op op, Unary unary);
template <policy Policy, class In, detail::end_of<In> End, class Out, class A, class B>
IMPEL_HOST_DEVICE auto transform_inclusive_scan(Policy&& policy, In first, End last, Out out, A a, B b) {
  IMPEL_CALL(policy, reads(first, last).overwrites(out));
  if constexpr (detail::follows_standard<Policy>) {
    return impel::transform_inclusive_scan(detail::value_of(policy).template with_dialect<detail::dialect::thrust>(),
                                           first, last, out, b, a);
  } else {
    return detail::scan_items(policy, detail::mapped(a, first), detail::length_of(first, last), out,
                              detail::inclusive<detail::transformed_t<A, In>>{}, b);
  }
}

/// An `inclusive_scan` of `unary(item)` that starts from `init`. It sums in the type that `inclusive_scan` would.
///     auto transform_inclusive_scan([policy,] In first, End last, Out out, Unary unary, T init, Op op);
///     auto transform_inclusive_scan([policy,] In first, End last, Out out, Op op, Unary unary, T init);
template <policy Policy, class In, detail::end_of<In> End, class Out, class A, class B, class C>
IMPEL_HOST_DEVICE auto transform_inclusive_scan(Policy&& policy, In first, End last, Out out, A a, B b, C c) {
  IMPEL_CALL(policy, reads(first, last).overwrites(out));
  const auto n = detail::length_of(first, last);
  if constexpr (detail::in_standard_order<Policy, detail::value_t<In>, B, C>) {
    return detail::scan_items(policy, detail::mapped(b, first), n, out, detail::inclusive_from<C>{c}, a);
  } else {
    const auto start = detail::start_as_thrust<Policy, detail::transformed_t<A, In>, C>(b);
    return detail::scan_items(policy, detail::mapped(a, first), n, out, start, c);
  }
}
IMPEL_POLICY_IS_OPTIONAL(transform_inclusive_scan)

/// An `exclusive_scan` of `unary(item)`, in the type of `init`.
///     auto transform_exclusive_scan([policy,] In first, End last, Out out, Unary unary, T init, Op op);
///     auto transform_exclusive_scan([policy,] In first, End last, Out out, T init, Op op, Unary unary);
template <policy Policy, class In, detail::end_of<In> End, class Out, class A, class B, class C>
IMPEL_HOST_DEVICE auto transform_exclusive_scan(Policy&& policy, In first, End last, Out out, A a, B b, C c) {
  IMPEL_CALL(policy, reads(first, last).overwrites(out));
  const auto n = detail::length_of(first, last);
  if constexpr (detail::in_standard_order<Policy, detail::value_t<In>, B, A>) {
    return detail::scan_items(policy, detail::mapped(c, first), n, out, detail::exclusive_from<A>{a}, b);
  } else {
    return detail::scan_items(policy, detail::mapped(a, first), n, out, detail::exclusive_from<B>{b}, c);
  }
}
IMPEL_POLICY_IS_OPTIONAL(transform_exclusive_scan)

}  // namespace impel::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
