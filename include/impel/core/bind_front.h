// Functors for algorithms to hand to steps. Plain nvcc allows no lambda there, and lowering could not see into one.
#pragma once

#include <impel/core/lowering.h>
#include <impel/core/pack.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

template <class Part>
IMPEL_HOST_DEVICE constexpr const Part& unheld(const Part& part) {
  return part;
}
template <class T>
IMPEL_HOST_DEVICE constexpr const T& unheld(const held<T>& part) {
  return part.value;
}

template <class Body, std::size_t... Positions, class... Parts>
struct bound<Body, pack_of<std::index_sequence<Positions...>, Parts...>> {
  pack<Parts...> parts;

  template <class... Args>
  IMPEL_HOST_DEVICE constexpr decltype(auto) operator()(Args&&... args) const {
    return Body{}(detail::unheld(detail::part_at<Positions>(parts))..., static_cast<Args&&>(args)...);
  }
};

template <class Part>
IMPEL_HOST_DEVICE constexpr auto as_part(Part part) {
  if constexpr (iterator<Part> || std::is_arithmetic_v<Part>) {
    return part;
  } else {
    return detail::as_callable(std::move(part));
  }
}
template <class T>
IMPEL_HOST_DEVICE constexpr held<T> as_part(held<T> part) {
  return part;
}

/// A functor that calls `Body{}(parts..., its arguments...)`. A part is an iterator, a number or a functor, or any
/// other value inside `held`.
template <class Body, class... Parts>
IMPEL_HOST_DEVICE constexpr auto bind_front(Body /*body*/, Parts... parts) {
  static_assert(std::is_empty_v<Body>, "state belongs in the parts, where lowering finds it");
  return bound<Body, pack<decltype(detail::as_part(parts))...>>{{{detail::as_part(std::move(parts))}...}};
}

template <class Body, std::size_t... Positions, class... Parts, class Map>
IMPEL_HOST_DEVICE constexpr auto rebuild(const bound<Body, pack_of<std::index_sequence<Positions...>, Parts...>>& whole,
                                         Map& map) {
  return detail::bind_front(Body{}, map.aside(detail::part_at<Positions>(whole.parts))...);
}

}  // namespace impel::detail
IMPEL_SHARED_CODE_END
