// Gives an algorithm its form without a policy, which runs on the system of the iterators.
#pragma once

#include <impel/core/call.h>
#include <impel/core/length.h>
#include <impel/iterator/iterator_traits.h>

namespace impel::detail {

/// An argument that is an iterator, and not a value to compare with or assign to a range of iterators.
template <class Argument, class FirstIt>
concept range_argument =
    iterator<Argument> && !(iterator<value_t<FirstIt>> && std::is_convertible_v<Argument, value_t<FirstIt>> &&
                            !std::is_same_v<Argument, FirstIt>);

template <class Argument, class FirstIt>
struct system_of_argument : std::type_identity<any_system_tag> {};
template <class Argument, class FirstIt>
  requires range_argument<Argument, FirstIt>
struct system_of_argument<Argument, FirstIt> : iterator_system<Argument> {};

/// The common system of the iterators among an algorithm's arguments.
template <class FirstIt, class... Arguments>
using system_of_arguments =
    typename common_system<iterator_system_t<FirstIt>,
                           typename system_of_argument<std::decay_t<Arguments>, FirstIt>::type...>::type;

template <class FirstIt, class... Arguments>
concept one_system = !std::is_same_v<system_of_arguments<FirstIt, Arguments...>, mixed_system_tag>;

inline namespace IMPEL_BUILD {

/// The policy for iterators of `System`. Those that fit any system run on the device system, if there is one.
template <class System>
IMPEL_HOST_DEVICE constexpr auto default_policy() {
  if constexpr (!std::is_same_v<System, any_system_tag>) {
    return System{};
  } else if constexpr (IMPEL_DEVICE_SYSTEM == IMPEL_DEVICE_SYSTEM_NONE) {
    return host_system_tag{};
  } else {
    return device_system_tag{};
  }
}

}  // namespace IMPEL_BUILD
}  // namespace impel::detail

/// Follows the overloads of `algorithm` that take a policy and then a range. Asking for a whole range keeps this form
/// from capturing calls to other functions of the same name, such as C's `remove(path)`.
#define IMPEL_POLICY_IS_OPTIONAL(algorithm) IMPEL_DEFINE_WITHOUT_POLICY(algorithm, detail::end_of<FirstIt>)

/// The same for an algorithm whose range is an iterator and a count.
#define IMPEL_POLICY_IS_OPTIONAL_N(algorithm) IMPEL_DEFINE_WITHOUT_POLICY(algorithm, class)

// NOLINTBEGIN(bugprone-macro-parentheses): `extent_kind` introduces a template parameter.
#define IMPEL_DEFINE_WITHOUT_POLICY(algorithm, extent_kind)                                                           \
  template <detail::iterator FirstIt, extent_kind Extent, class... Arguments>                                         \
  IMPEL_HOST_DEVICE auto algorithm(FirstIt first, Extent extent, Arguments&&... arguments) {                          \
    static_assert(detail::one_system<FirstIt, Arguments...>,                                                          \
                  "impel::" #algorithm                                                                                \
                  ": host and device iterators are mixed; copy the data to one side, or pass a "                      \
                  "policy if it can reach both");                                                                     \
    using System = std::conditional_t<detail::one_system<FirstIt, Arguments...>,                                      \
                                      detail::system_of_arguments<FirstIt, Arguments...>, any_system_tag>;            \
    return impel::algorithm(detail::default_policy<System>(), first, extent, static_cast<Arguments&&>(arguments)...); \
  }
// NOLINTEND(bugprone-macro-parentheses)
