// Tells Thrust's order of arguments from the standard's, where the two differ in the place of the initial value.
#pragma once

#include <impel/core/steps.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

struct with_call_operator {
  void operator()();
};

/// Its `operator()` is ambiguous just if `T` has one too, even a template. So nothing needs a trial call.
template <class T>
struct call_operator_probe : T, with_call_operator {};

template <class T>
concept never_callable =
    std::is_arithmetic_v<T> || std::is_enum_v<T> ||
    (std::is_pointer_v<T> && !std::is_function_v<std::remove_pointer_t<T>>) ||
    (std::is_class_v<T> && !std::is_final_v<T> && requires { &call_operator_probe<T>::operator(); });

template <class T, class Item>
concept plainly_initial_value = std::same_as<T, Item> || never_callable<T>;

/// Whether a call over `Item`s is in the standard's order, given the arguments in the places where Thrust and the
/// standard put the initial value. If the types do not tell, the policy does.
template <class Policy, class Item, class ThrustInit, class StandardInit>
inline constexpr bool in_standard_order =
    plainly_initial_value<ThrustInit, Item> == plainly_initial_value<StandardInit, Item>
        ? follows_standard<Policy>
        : plainly_initial_value<StandardInit, Item>;

/// The start of an inclusive scan whose `init` comes before `op`. Thrust then sums in the type that `op` returns.
template <class Policy, class Item, class Op, class Init>
IMPEL_HOST_DEVICE auto start_as_thrust(Init init) {
  if constexpr (follows_standard<Policy>) {
    return inclusive_from<Init>{init};
  } else {
    using T = std::remove_cvref_t<result_t<Op, Init&, Item&>>;
    return inclusive_from<T>{static_cast<T>(init)};
  }
}

template <class Start, class Op>
struct start_and_op {
  Start start;
  Op op;
};

/// Sorts out the last two arguments of an inclusive scan: `init` and `op`, in either order.
template <class Policy, class Item, class A, class B>
IMPEL_HOST_DEVICE auto scan_arguments(A a, B b) {
  if constexpr (in_standard_order<Policy, Item, A, B>) {
    return start_and_op<inclusive_from<B>, A>{{b}, a};
  } else {
    auto start = detail::start_as_thrust<Policy, Item, B>(a);
    return start_and_op<decltype(start), B>{start, b};
  }
}

}  // namespace impel::detail
IMPEL_SHARED_CODE_END
