// Sorts large items by sorting their positions, so that each is moved twice rather than once a pass.
#pragma once

#include <impel/core/bind_front.h>
#include <impel/core/mapped.h>
#include <impel/cuda/transform.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

struct item_at {
  template <class Items>
  IMPEL_HOST_DEVICE decltype(auto) operator()(Items items, index position) const {
    return items[position];
  }
};

/// Calls `sort(order)` on the positions of `items`, and then puts the items in that order.
template <class Context, class Items, class Length, class Sort>
void reorder(const Context& context, Items items, Length length, Sort sort) {
  const index n = bound_of(length);
  const auto with_offsets = [&]<class Offset>(Offset /*zero*/) {
    const auto order = detail::make_scratch<Offset>(context, n);
    const auto moved = detail::make_scratch<value_t<Items>>(context, n);
    gpu::copy(context, positions(), length, order.data());
    sort(order.data());
    gpu::copy(context, detail::mapped(detail::bind_front(item_at{}, items), order.data()), length, moved.data());
    gpu::copy(context, moved.data(), length, items);
  };
  if (choose_offsets(context.options, n) == offset_width::bits32) {
    with_offsets(std::uint32_t{});
  } else {
    with_offsets(std::uint64_t{});
  }
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD
