// Applies projections in ways that steps can lower. The identity adds no layer, so fast paths still see their case.
#pragma once

#include <impel/detail/algorithm.h>
#include <impel/steps/parts/keyed.h>
#include <impel/steps/parts/repeated.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

template <class Projection>
concept is_identity = is_operator<Projection, identity, void>;

/// A predicate or comparator of items that applies `test` to their projections.
template <class Test, class Projection>
auto projected(Test test, [[maybe_unused]] Projection projection) {
  if constexpr (is_identity<Projection>) {
    return test;
  } else {
    return detail::bind_front(test_projections{}, test, projection);
  }
}

/// An iterator over the projections of the items of `it`.
template <class It, class Projection>
auto projecting(It it, [[maybe_unused]] Projection projection) {
  if constexpr (is_identity<Projection>) {
    return it;
  } else {
    static_assert(!std::is_void_v<result_t<Projection, reference_t<It>>>, "impel: a projection must return something");
    return detail::mapped(projection, it);
  }
}

struct test_against {
  template <class Test, class T, class Item>
  IMPEL_HOST_DEVICE bool operator()(const Test& test, const T& value, Item&& item) const {
    return static_cast<bool>(test(static_cast<Item&&>(item), value));
  }
};

/// The predicate `test(item, value)`.
template <class Test, class T>
auto compared_with(Test test, const T& value) {
  return detail::bind_front(test_against{}, test, held<kept_value_t<T>>{value});
}

/// The predicate `projection(item) == value`.
template <class T, class Projection>
auto projects_to(const T& value, Projection projection) {
  return detail::projected(detail::compared_with(equal_to<>{}, value), projection);
}

/// The predicate that holds where `test` does not.
template <class Test>
auto failing(Test test) {
  return detail::bind_front(predicate_fails{}, test);
}

}  // namespace impel::detail
IMPEL_SHARED_CODE_END
