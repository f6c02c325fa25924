// Gives the caller an item whose position an earlier call has left in scratch, with no wait in between.
#pragma once

#include <impel/core/bind_front.h>
#include <impel/steps/for_each_index.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

struct give_item {
  template <class Items, class Sink>
  IMPEL_HOST_DEVICE void operator()(Items items, const index* position, const Sink& sink, index /*only*/) const {
    sink(static_cast<value_t<Items>>(*detail::advanced(items, *position)));
  }
};

template <class Backend>
struct item_at_step {
  template <class Context, class Items, class Sink>
  IMPEL_HOST_DEVICE static void run(const Context& context, Items items, const index* position, Sink sink) {
    steps::for_each_index(context, index{1}, detail::bind_front(give_item{}, items, position, sink));
  }
};

/// Returns a copy of `items[*position]`, or under `.into` stores it.
template <class Policy, class Items>
auto item_at(const Policy& policy, Items items, const index* position) {
  return steps::run_for<item_at_step, value_t<Items>>(policy, as_is{}, items, position);
}

/// The policy for an inner call that follows the standard and leaves its result at `destination`.
template <class Policy>
auto leaving_at(const Policy& policy, index* destination) {
  return detail::context_of(policy).template with_dialect<dialect::standard>().into(destination);
}

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
