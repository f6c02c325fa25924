// The first k items in sorted order, without sorting the others. The input is left alone.
#pragma once

#include <impel/core/seed.h>
#include <impel/detail/algorithm.h>
#include <impel/detail/pairs.h>
#include <impel/detail/require.h>
#include <impel/steps/parts/sorting_order.h>
#include <impel/steps/parts/temporary.h>
#include <impel/steps/radix_sort.h>
#include <impel/steps/shortlist.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

/// The length of the first `k` items, if there are as many.
IMPEL_HOST_DEVICE constexpr index at_most(index length, index k) { return detail::smaller(length, k); }
template <class Count>
IMPEL_HOST_DEVICE constexpr deferred_length<Count> at_most(deferred_length<Count> length, index k) {
  return {length.count, detail::smaller(length.bound, k)};
}

template <class It>
IMPEL_HOST_DEVICE auto listed_items(It items, const index* list) {
  if constexpr (std::is_same_v<It, no_values>) {
    return items;
  } else {
    return impel::make_permutation_iterator(items, list);
  }
}

inline namespace IMPEL_BUILD {

/// Sorts copies of all `n` items, and writes the first `k`.
template <class Policy, class Keys, class Values, class Length, class KeysOut, class ValuesOut, class Less>
IMPEL_HOST_DEVICE void copy_sorted_front(const Policy& policy, Keys keys, [[maybe_unused]] Values values, Length n,
                                         index k, KeysOut keys_out, [[maybe_unused]] ValuesOut values_out, Less less) {
  const auto context = detail::context_of(policy);
  const auto sorted = detail::make_temporary<value_t<Keys>>(policy, keys, n);
  if constexpr (std::is_same_v<Values, no_values>) {
    steps::sort(context, sorted.data(), values, n, less);
  } else {
    const auto carried = detail::make_temporary<value_t<Values>>(policy, values, n);
    steps::sort(context, sorted.data(), carried.data(), n, less);
    steps::transform(context, detail::moving_from(carried.data()), detail::at_most(n, k), values_out);
  }
  steps::transform(policy, detail::moving_from(sorted.data()), detail::at_most(n, k), keys_out);
}

template <class Policy, class Keys, class Values, class Length, class KeysOut, class ValuesOut, class Less>
IMPEL_HOST_DEVICE void copy_top(const Policy& policy, Keys keys, Values values, Length n, index k, KeysOut keys_out,
                                ValuesOut values_out, Less less) {
  const index bound = detail::bound_of(n);
  detail::require(k >= 0 && k <= bound, "impel::top_k: k must be from 0 to the number of items");
  if (k == 0) return;
  if constexpr (random_access<Keys> && (std::is_same_v<Values, no_values> || random_access<Values>)) {
    constexpr bool on_device = device_backend<backend_of<Policy>>;
    constexpr lottery::effort effort = on_device ? lottery::on_device : lottery::on_host;
    const lottery plan = lottery::plan(bound, k, effort, detail::unpredictable_seed());
    if (bound > steps::too_few_for_a_lottery<Policy> ? plan.capacity <= bound / 2 : !on_device && k <= bound / 64) {
      const auto room = detail::make_scratch<index>(policy, plan.capacity + 1);
      index *const list = room.data(), *const listed = list + plan.capacity;
      steps::shortlist(detail::context_of(policy).into(listed), keys, n, detail::sorting_order<value_t<Keys>>(less),
                       plan, list);
      return detail::copy_sorted_front(policy, detail::listed_items(keys, list), detail::listed_items(values, list),
                                       deferred_length<index>{listed, plan.capacity}, k, keys_out, values_out, less);
    }
  }
  detail::copy_sorted_front(policy, keys, values, n, k, keys_out, values_out, less);
}

}  // namespace IMPEL_BUILD
}  // namespace impel::detail

namespace impel::inline IMPEL_BUILD {

/// Writes the first `k` items of the order that `stable_sort` by `before` would give: by default the `k` greatest,
/// greatest first, and of equal ones the earliest. Returns the end of the output. Throws `std::invalid_argument` if `k`
/// is negative or above the number of items. A deferred range that turns out shorter than `k` is written whole.
template <policy Policy, class It, detail::end_of<It> End, class Out, class Before = greater<>>
IMPEL_HOST_DEVICE auto top_k(Policy&& policy, It first, End last, std::ptrdiff_t k, Out out, Before before = {}) {
  IMPEL_CALL(policy);
  const auto n = detail::length_of(first, last);
  detail::copy_top(policy, first, detail::no_values{}, n, k, out, detail::no_values{}, before);
  return steps::known_end(policy, out, detail::at_most(n, k));
}
IMPEL_POLICY_IS_OPTIONAL(top_k)

/// `top_k` of the keys that copies each value along with its key. Returns the ends of both outputs. Values from a
/// `counting_iterator` tell where the keys were.
template <policy Policy, class Keys, detail::end_of<Keys> End, class Values, class KeysOut, class ValuesOut,
          class Before = greater<>>
IMPEL_HOST_DEVICE auto top_k_by_key(Policy&& policy, Keys first, End last, Values values, std::ptrdiff_t k,
                                    KeysOut keys_out, ValuesOut values_out, Before before = {}) {
  IMPEL_CALL(policy);
  const auto n = detail::length_of(first, last);
  detail::copy_top(policy, first, values, n, k, keys_out, values_out, before);
  const auto written = detail::at_most(n, k);
  steps::store_known(policy, written, detail::as_index_pair{});
  return detail::make_result_pair<Policy>(detail::advanced(keys_out, written), detail::advanced(values_out, written));
}
IMPEL_POLICY_IS_OPTIONAL(top_k_by_key)

}  // namespace impel::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
