// A bare tuple for impel's own use. A real one takes many times as long to compile.
#pragma once

#include <impel/core/config.h>

#include <utility>

namespace impel::detail {

template <std::size_t Position, class T>
struct pack_slot {
  T part;
};

template <class Positions, class... Ts>
struct pack_of;

template <std::size_t... Positions, class... Ts>
struct pack_of<std::index_sequence<Positions...>, Ts...> : pack_slot<Positions, Ts>... {};

/// An aggregate of one value of each type: `pack<A, B>{{a}, {b}}`.
template <class... Ts>
using pack = pack_of<std::index_sequence_for<Ts...>, Ts...>;

template <std::size_t Position, class T>
IMPEL_HOST_DEVICE constexpr const T& part_at(const pack_slot<Position, T>& slot) {
  return slot.part;
}

template <std::size_t Position, class T>
IMPEL_HOST_DEVICE constexpr T& part_at(pack_slot<Position, T>& slot) {
  return slot.part;
}

}  // namespace impel::detail
