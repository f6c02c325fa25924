// Calls a functor on the items of several ranges, for its effects.
#pragma once

#include <impel/cpu/flag_bits.h>
#include <impel/iterator/discard_iterator.h>
#include <impel/steps/direct.h>
#include <impel/steps/parts/repeated.h>
#include <impel/steps/parts/writer.h>
#include <impel/steps/transform.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

struct call_for_effect {
  template <class F, class... Items>
  IMPEL_HOST_DEVICE bool operator()(const F& f, Items&&... items) const {
    static_cast<void>(f(static_cast<Items&&>(items)...));
    return true;
  }
};

/// An iterator whose i-th item calls `f(its[i]...)` when it is read.
template <class F, class... Its>
IMPEL_HOST_DEVICE auto calls_of(F f, Its... its) {
  return detail::mapped(detail::bind_front(call_for_effect{}, std::move(f)), its...);
}

/// Assigns an item. Other shared code would take a host-only assignment, such as `std::pair`'s, in silence, and a
/// kernel would lose the store. As a functor it is lowered, and that makes it an error.
struct assign_item {
  template <class Target, class Source>
  IMPEL_HOST_DEVICE void operator()(Target&& target, Source&& source) const {
    static_cast<Target&&>(target) = static_cast<Source&&>(source);
  }
  template <class Target, class Source>
    requires(std::is_class_v<Target> && std::is_assignable_v<Target&, Source&>)
  __device__ void require_on_device(Target& target, Source& source) const {
    target = source;
  }
};

struct assign_if_flagged {
  template <class Assign, class Op, class Target, class... Items>
  IMPEL_HOST_DEVICE void operator()(const Assign& assign, const Op& op, Target&& target, bool flag,
                                    Items&&... items) const {
    if (flag) assign(static_cast<Target&&>(target), op(static_cast<Items&&>(items)...));
  }
};

/// Reading `effect` has one.
struct act_if_flagged {
  template <class Effect>
  IMPEL_HOST_DEVICE void operator()(const Effect& effect, bool flag) const {
    if (flag) static_cast<void>(*effect);
  }
};

/// Turns the flags into bits a block at a time, so that a CPU has no branch to mispredict.
struct act_on_flagged_in_threads {
  template <class Context, class Flags, class Effects>
  void operator()(const Context& /*context*/, Flags flags, index n, Effects effects) const {
    constexpr index block = 2048;
    cpu::share_out<typename backend_of<Context>::scheduler>(n, [flags, effects](index begin, index end) {
      for (; begin < end; begin += block) {
        const cpu::flag_bits bits(flags + begin, smaller(end - begin, index{block}));
        bits.visit(effects + begin, 0, bits.count(), [](const Effects& effect) { static_cast<void>(*effect); });
      }
    });
  }
};

template <class Policy, class... Its>
concept runs_on_threads =
    steps::runs_in_host_code<Policy> && threaded_backend<backend_of<Policy>> && !(needs_one_thread<Its> || ...);

inline namespace IMPEL_BUILD {

/// Calls `f(its[i]...)` once for each `i`. As a transform, unlike a loop over indices, it shows the backend its ranges.
template <class Policy, class Length, class F, class... Its>
IMPEL_HOST_DEVICE void visit_items(const Policy& policy, Length n, F f, Its... its) {
  steps::transform(policy, detail::calls_of(std::move(f), its...), n, discard_iterator<>());
}

/// Reads `calls_with(flags)`, whose items do nothing where the flag is false. So threads may skip those.
template <class Policy, class Flags, class Length, class CallsWith>
IMPEL_HOST_DEVICE void visit_flagged(const Policy& policy, Flags flags, Length n, const CallsWith& calls_with) {
  if constexpr (runs_on_threads<Policy, decltype(calls_with(flags))>) {
    steps::run<steps::direct_step>(policy, act_on_flagged_in_threads{}, flags, n,
                                   calls_with(detail::repeated<Policy>(true)));
  } else {
    steps::transform(policy, calls_with(flags), n, discard_iterator<>());
  }
}

/// Does `out[i] = op(ins[i]...)` where `flags[i]` is true. Returns the end of the output.
template <class Policy, class Flags, class Length, class Out, class Op, class... Ins>
IMPEL_HOST_DEVICE auto assign_where(const Policy& policy, Flags flags, Length n, Out out, Op op, Ins... ins) {
  const auto assign = detail::bind_front(assign_if_flagged{}, assign_item{}, std::move(op));
  const auto assignments = [&](auto wanted) { return detail::calls_of(assign, out, wanted, ins...); };
  if constexpr (device_backend<backend_of<Policy>>) {
    // With the flags as its input, a kernel has many of them in flight.
    steps::transform(policy, flags, n,
                     detail::writer<bool>(act_if_flagged{}, assignments(detail::repeated<Policy>(true))));
  } else {
    detail::visit_flagged(policy, flags, n, assignments);
  }
  return steps::known_end(policy, out, n);
}

}  // namespace IMPEL_BUILD

}  // namespace impel::detail
IMPEL_SHARED_CODE_END
