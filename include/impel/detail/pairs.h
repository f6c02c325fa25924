// Results that come in twos.
#pragma once

#include <impel/core/result.h>
#include <impel/pair.h>

#include <utility>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

/// The pair that a call under `Policy` returns: the standard's if the call follows the standard.
template <class Policy, class A, class B>
using result_pair_t = std::conditional_t<follows_standard<Policy>, std::pair<A, B>, impel::pair<A, B>>;

/// nvcc's warning about a host-only constructor cannot be silenced, but its warning about a host-only function can.
template <class Pair, class A, class B>
IMPEL_HOST_DEVICE Pair pair_of(A first, B second) {
  if constexpr (std::is_same_v<Pair, std::pair<A, B>>) {
    return std::make_pair(first, second);
  } else {
    return {first, second};
  }
}

template <class Policy, class A, class B>
IMPEL_HOST_DEVICE result_pair_t<Policy, A, B> make_result_pair(A first, B second) {
  return detail::pair_of<result_pair_t<Policy, A, B>>(first, second);
}

struct as_index_pair {
  IMPEL_HOST_DEVICE index_pair operator()(index_pair offsets) const { return offsets; }
  IMPEL_HOST_DEVICE index_pair operator()(index offset) const { return {offset, offset}; }
};

template <class Pair>
struct as_pair_of_positions {
  typename Pair::first_type a;
  typename Pair::second_type b;

  IMPEL_HOST_DEVICE Pair operator()(index_pair offsets) const {
    return detail::pair_of<Pair>(detail::advanced(a, offsets.first), detail::advanced(b, offsets.second));
  }
  IMPEL_HOST_DEVICE Pair operator()(index offset) const { return (*this)(index_pair{offset, offset}); }
  IMPEL_HOST_DEVICE as_index_pair stored() const { return {}; }
};

/// The finish that turns an `index_pair`, or one offset that serves both ranges, into positions from `a` and `b`.
template <class Policy, class A, class B>
IMPEL_HOST_DEVICE as_pair_of_positions<result_pair_t<Policy, A, B>> as_positions(A a, B b) {
  return {a, b};
}

}  // namespace impel::detail
IMPEL_SHARED_CODE_END
