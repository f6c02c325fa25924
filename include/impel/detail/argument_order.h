// Tells Thrust's order of arguments from the standard's, where the two differ in the place of the initial value.
#pragma once

#include <impel/core/call.h>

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

}  // namespace impel::detail
