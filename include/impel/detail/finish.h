// Finishes that are built from others, and the end of a call that needed no step.
#pragma once

#include <impel/core/result.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

template <class To>
struct as_type {
  template <class T>
  IMPEL_HOST_DEVICE To operator()(T value) const {
    return static_cast<To>(value);
  }
};

/// The finish that applies `first` and then `second`. `first` may read nothing but its argument and itself.
template <class First, class Second>
struct chained_finish {
  First first;
  Second second;

  template <class T>
  IMPEL_HOST_DEVICE auto operator()(T value) const {
    return second(first(std::move(value)));
  }
  IMPEL_HOST_DEVICE auto stored() const {
    return chained_finish<First, decltype(detail::stored_form(second))>{first, detail::stored_form(second)};
  }
};

template <class First, class Second>
IMPEL_HOST_DEVICE chained_finish<First, Second> chained(First first, Second second) {
  return {first, second};
}

/// Returns or stores a result that a loop in the calling thread has found, as a step would.
template <class Policy, class T, class Finish = as_is>
IMPEL_HOST_DEVICE auto deliver(const Policy& policy, T value, Finish finish = {}) {
  static_assert(!device_backend<backend_of<Policy>>,
                "impel: a GPU needs random access iterators into memory that it can reach");
  if constexpr (has_destination<Policy>) {
    detail::store_into(detail::value_of(policy).destination, detail::stored_form(finish))(std::move(value));
  } else {
    return finish(std::move(value));
  }
}

}  // namespace impel::detail
IMPEL_SHARED_CODE_END
