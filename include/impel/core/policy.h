// Policies: small values that name a backend and say how a call runs on it.
#pragma once

#include <impel/core/backends.h>
#include <impel/core/scratch_buffer.h>

#include <type_traits>

struct CUstream_st;  // What a cudaStream_t points to.

IMPEL_SHARED_CODE_BEGIN
namespace impel {

/// The width of the offsets that GPU blocks exchange. `automatic` takes 32 bits when the length allows.
enum class offset_width { automatic, bits32, bits64 };

/// When a call returns.
enum class completion {
  wait,      ///< After its work has ended.
  enclosed,  ///< At once; it is part of a larger call, which will wait.
  nosync     ///< At once, unless it returns something that the work computes.
};

/// The properties of a policy that do not change its type.
struct call_options {
  CUstream_st* stream = nullptr;
  impel::completion completion = completion::wait;
  offset_width offsets = offset_width::automatic;
  detail::scratch_stack* buffer = nullptr;  ///< Takes the place of a device's own scratch.
  bool has_unreachable_range = false;       ///< Found by lowering. The step refuses to launch.
  bool has_look_ups = false;                ///< Found by lowering: items are likely to be fetched from all over.
};

/// The base of every policy. Take it by reference to accept any of them.
template <class Derived>
struct execution_policy {};

namespace detail {

/// Whether a call only finds out how much scratch it needs. It must then enqueue nothing.
IMPEL_HOST_DEVICE inline bool is_rehearsal(const call_options& options) {
  return options.buffer && options.buffer->is_rehearsal();
}

/// Whose rules a call follows where Thrust and the standard disagree.
enum class dialect { thrust, standard };

/// How a call groups the operands of its sums.
enum class grouping { fastest, fixed_tree };

/// Scratch comes from the backend's own memory.
struct backend_scratch {};

/// Scratch comes from a user's allocator or memory resource. `Source` is a pointer if the user keeps it.
template <class Source>
struct supplied_scratch {
  mutable Source source;
};

/// Scratch comes from `get_temporary_buffer`, if the user has overloaded it for their policy.
template <class UserPolicy>
struct policy_scratch {
  UserPolicy* policy;
};

/// A result goes back to the caller as a return value.
struct no_destination {};

/// Kernels are tuned as their steps choose.
struct untuned {};

/// `Selector` may change the tuning that `Earlier` has left.
template <class Earlier, class Selector>
struct tuned_by {};

template <class Backend, class Scratch = backend_scratch, class Destination = no_destination,
          dialect Dialect = dialect::thrust, grouping Grouping = grouping::fastest, class Selectors = untuned>
struct policy_value;

template <class Policy>
inline constexpr bool is_policy_value = false;
template <class Backend, class Scratch, class Destination, dialect Dialect, grouping Grouping, class Selectors>
inline constexpr bool is_policy_value<policy_value<Backend, Scratch, Destination, Dialect, Grouping, Selectors>> = true;

/// The `policy_value` that a policy amounts to.
template <class Derived>
IMPEL_HOST_DEVICE constexpr auto value_of(const execution_policy<Derived>& base) {
  const auto& policy = static_cast<const Derived&>(base);
  using backend = typename Derived::backend;
  if constexpr (is_policy_value<Derived>) {
    return policy;
  } else if constexpr (requires { requires std::same_as<Derived, typename Derived::tag_type>; }) {
    return policy_value<backend>(policy.options);
  } else {
    // Users overload get_temporary_buffer on a mutable reference, yet pass temporaries and constants.
    return policy_value<backend, policy_scratch<Derived>>(policy.options, {const_cast<Derived*>(&policy)});
  }
}

}  // namespace detail

template <class Backend>
struct system_tag;

/// The members of `seq`, `host`, `device`, each system's `par` and the policies derived from them. Each returns a new
/// policy, so they chain.
template <class Backend, class Derived>
struct backend_policy : execution_policy<Derived> {
  using backend = Backend;
  using tag_type = system_tag<Backend>;

  call_options options;

  /// Runs in `stream`.
  IMPEL_HOST_DEVICE constexpr Derived on(CUstream_st* stream) const
    requires detail::device_backend<Backend>
  {
    Derived changed = static_cast<const Derived&>(*this);
    changed.options.stream = stream;
    return changed;
  }

  /// Forces the width of kernels' offsets. A length that does not fit throws `std::length_error`.
  IMPEL_HOST_DEVICE constexpr Derived offsets(offset_width width) const {
    Derived changed = static_cast<const Derived&>(*this);
    changed.options.offsets = width;
    return changed;
  }

  /// Takes scratch from an allocator, a memory resource or a `scratch_buffer`, or from one that `source` points to.
  /// An lvalue is referred to, not copied.
  template <class Source>
  IMPEL_HOST_DEVICE constexpr auto operator()(Source&& source) const {
    if constexpr (std::is_lvalue_reference_v<Source> && !std::is_pointer_v<std::remove_cvref_t<Source>> &&
                  !std::is_const_v<std::remove_reference_t<Source>>) {
      return (*this)(&source);
    } else if constexpr (std::is_convertible_v<Source, detail::scratch_stack*>) {
      auto changed = detail::value_of(*this).with_scratch(detail::backend_scratch{});
      changed.options.buffer = source;
      return changed;
    } else {
      static_assert(!std::is_base_of_v<detail::scratch_stack, std::decay_t<Source>>,
                    "impel: a policy refers to its scratch_buffer, which must be a variable and not const");
      return detail::value_of(*this).with_scratch(detail::supplied_scratch<std::decay_t<Source>>{source});
    }
  }

  /// Stores the call's result at `destination`, in stream order, and returns `void` without waiting.
  /// A position is stored as an offset, and a pair as two values. One that is known beforehand is also returned.
  template <class Destination>
  IMPEL_HOST_DEVICE constexpr auto into(Destination destination) const {
    auto changed = detail::value_of(*this).with_destination(destination);
    if (changed.options.completion == completion::wait) changed.options.completion = completion::nosync;
    return changed;
  }

  /// Makes reductions and scans give the same bits on every backend, at any thread count and alignment.
  IMPEL_HOST_DEVICE constexpr auto reproducible() const {
    return detail::value_of(*this).template with_grouping<detail::grouping::fixed_tree>();
  }

  /// Lets a selector change the tuning of the call's CUDA kernels: see impel/cuda/tuning.h. Other backends ignore it.
  template <class Selector>
  IMPEL_HOST_DEVICE constexpr auto tune(Selector /*selector*/) const {
    static_assert(std::is_empty_v<Selector> && std::is_default_constructible_v<Selector>,
                  "impel: a selector is evaluated at compile time, so it must be a class with no data");
    return detail::value_of(*this).template with_selector<Selector>();
  }
};

/// The system of an iterator, which is also the default policy of that system.
template <class Backend>
struct system_tag : backend_policy<Backend, system_tag<Backend>> {};

/// The system of an iterator that holds no address, and so works on any.
struct any_system_tag {};

/// The systems that `IMPEL_HOST_SYSTEM` and `IMPEL_DEVICE_SYSTEM` name. Plain pointers belong to the first.
using host_system_tag = system_tag<detail::host_system_backend>;
using device_system_tag = system_tag<detail::device_system_backend>;

namespace detail {

/// Every property of a policy. `seq`, `device` and the `par`s are of this type, and so is what steps are given.
template <class Backend, class Scratch, class Destination, dialect Dialect, grouping Grouping, class Selectors>
struct policy_value
    : backend_policy<Backend, policy_value<Backend, Scratch, Destination, Dialect, Grouping, Selectors>> {
  using selectors = Selectors;
  static constexpr dialect rules = Dialect;
  static constexpr grouping sums = Grouping;
  static constexpr bool has_destination = !std::is_same_v<Destination, no_destination>;

  Scratch scratch;
  Destination destination;

  IMPEL_HOST_DEVICE constexpr policy_value() : scratch(), destination() {}
  IMPEL_HOST_DEVICE constexpr explicit policy_value(call_options given, Scratch source = {}, Destination to = {})
      : scratch(source), destination(to) {
    this->options = given;
  }

  template <class Other>
  IMPEL_HOST_DEVICE constexpr auto with_backend() const {
    return policy_value<Other, Scratch, Destination, Dialect, Grouping, Selectors>(this->options, scratch, destination);
  }
  template <class Other>
  IMPEL_HOST_DEVICE constexpr auto with_scratch(Other source) const {
    return policy_value<Backend, Other, Destination, Dialect, Grouping, Selectors>(this->options, source, destination);
  }
  template <class Other>
  IMPEL_HOST_DEVICE constexpr auto with_destination(Other to) const {
    return policy_value<Backend, Scratch, Other, Dialect, Grouping, Selectors>(this->options, scratch, to);
  }
  template <dialect Other>
  IMPEL_HOST_DEVICE constexpr auto with_dialect() const {
    return policy_value<Backend, Scratch, Destination, Other, Grouping, Selectors>(this->options, scratch, destination);
  }
  template <grouping Other>
  IMPEL_HOST_DEVICE constexpr auto with_grouping() const {
    return policy_value<Backend, Scratch, Destination, Dialect, Other, Selectors>(this->options, scratch, destination);
  }
  template <class Later>
  IMPEL_HOST_DEVICE constexpr auto with_selector() const {
    return policy_value<Backend, Scratch, Destination, Dialect, Grouping, tuned_by<Selectors, Later>>(
        this->options, scratch, destination);
  }
};

}  // namespace detail
}  // namespace impel
IMPEL_SHARED_CODE_END
