// Keys whose order is that of an unsigned integer made from their bits.
#pragma once

#include <impel/core/steps.h>

#include <cstdint>

namespace impel::detail {

template <class Key>
concept radix_key = std::is_arithmetic_v<Key> && sizeof(Key) <= 8;

template <std::size_t Bytes>
using unsigned_of_size = std::conditional_t<
    Bytes == 1, std::uint8_t,
    std::conditional_t<Bytes == 2, std::uint16_t, std::conditional_t<Bytes == 4, std::uint32_t, std::uint64_t>>>;

template <radix_key Key>
using radix_bits_t = unsigned_of_size<sizeof(Key)>;

/// `radix_bits` of the key whose bit pattern is `bits`.
template <sort_order Order, radix_key Key>
IMPEL_HOST_DEVICE constexpr radix_bits_t<Key> ordered_bits(radix_bits_t<Key> bits) {
  using Bits = radix_bits_t<Key>;
  constexpr auto sign = static_cast<Bits>(Bits{1} << (8 * sizeof(Key) - 1));
  if constexpr (std::is_floating_point_v<Key>) {
    bits = bits > sign ? static_cast<Bits>(~bits) : static_cast<Bits>(bits | sign);
  } else if constexpr (std::is_signed_v<Key>) {
    bits ^= sign;
  }
  return Order == sort_order::ascending ? bits : static_cast<Bits>(~bits);
}

/// An integer that rises as keys go in `Order`. Both zeros give the same one, and NaNs lie beyond the infinities.
template <sort_order Order, radix_key Key>
IMPEL_HOST_DEVICE radix_bits_t<Key> radix_bits(Key key) {
  return detail::ordered_bits<Order, Key>(__builtin_bit_cast(radix_bits_t<Key>, key));
}

}  // namespace impel::detail
