// Optional step: sorts arithmetic keys, and their values, by the keys' bits.
#pragma once

#include <impel/core/radix_key.h>
#include <impel/cpu/radix_sort.h>
#include <impel/detail/keyed.h>
#include <impel/seq/radix_sort.h>
#include <impel/steps/stable_sort.h>
#ifdef __CUDACC__
#include <impel/cuda/radix_sort.cuh>
#endif

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

/// `stable_sort` that moves `values` along with the keys, unless they are `no_values`.
template <class Policy, class Keys, class Values, class Length, class Less>
IMPEL_HOST_DEVICE void stable_sort_by_key(const Policy& policy, Keys keys, [[maybe_unused]] Values values, Length n,
                                          Less less) {
  if constexpr (std::is_same_v<Values, no_values>) {
    steps::stable_sort(policy, keys, n, less);
  } else {
    steps::stable_sort(policy, impel::make_zip_iterator(keys, values), n, detail::by_key(less));
  }
}

template <class Key, sort_order Order>
struct compare_radix_bits {
  IMPEL_HOST_DEVICE bool operator()(Key a, Key b) const {
    return detail::radix_bits<Order>(a) < detail::radix_bits<Order>(b);
  }
};

template <class Backend>
struct radix_sort_step {
  template <class Context, class Keys, class Values, class Length, class Order>
  IMPEL_HOST_DEVICE static void run(const Context& context, Keys keys, Values values, Length n, Order /*order*/) {
    steps::stable_sort_by_key(context, keys, values, n, compare_radix_bits<value_t<Keys>, Order::value>{});
  }
};

template <sort_order Order, class Policy, class Keys, class Values, class Length>
IMPEL_HOST_DEVICE void radix_sort(const Policy& policy, Keys keys, Values values, Length n) {
  steps::run<radix_sort_step>(policy, keys, values, n, std::integral_constant<sort_order, Order>{});
}

/// Sorts stably with whichever of the two sorting steps suits the keys and the comparator.
template <class Policy, class Keys, class Values, class Length, class Less>
IMPEL_HOST_DEVICE void sort(const Policy& policy, Keys keys, Values values, Length n, [[maybe_unused]] Less less) {
  static_assert(random_access<Keys> && (std::is_same_v<Values, no_values> || random_access<Values>),
                "impel: sorting needs random access iterators");
  using Key = value_t<Keys>;
  if constexpr (radix_key<Key> && is_operator<Less, impel::less, Key>) {
    steps::radix_sort<sort_order::ascending>(policy, keys, values, n);
  } else if constexpr (radix_key<Key> && is_operator<Less, impel::greater, Key>) {
    steps::radix_sort<sort_order::descending>(policy, keys, values, n);
  } else {
    steps::stable_sort_by_key(policy, keys, values, n, less);
  }
}

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
