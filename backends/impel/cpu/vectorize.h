// Loops in the shape that GCC vectorizes at -O2: a fixed length, and no store that could change a later load.
#pragma once

#include <impel/seq/items.h>
#include <impel/seq/unroll.h>

namespace impel::detail::cpu {

/// Whether `In` computes numbers that go to an array of numbers. A plain copy is left to `memmove`.
template <class In, class Out>
concept computes_numbers = std::is_pointer_v<Out> && std::is_arithmetic_v<value_t<Out>> &&
                           std::is_arithmetic_v<std::remove_cvref_t<reference_t<In>>> &&
                           !(std::is_pointer_v<In> && std::is_same_v<value_t<In>, value_t<Out>>);

/// Assigns `n` items, and returns the end of the input. It may read several before it writes the first of them.
template <class In, class Out>
In assign_in_blocks(In in, index n, Out out) {
  constexpr index block = 16;
  if constexpr (computes_numbers<In, Out>) {
    for (; n >= block; n -= block, out += block) {
      value_t<Out> staged[block];
      IMPEL_HOST_UNROLL
      for (index i = 0; i < block; ++i, ++in) staged[i] = static_cast<value_t<Out>>(*in);
      IMPEL_HOST_UNROLL
      for (index i = 0; i < block; ++i) out[i] = staged[i];
    }
  } else if constexpr (!std::is_pointer_v<In>) {
    for (; n >= block; n -= block) {
      for (index i = 0; i < block; ++i, ++in, ++out) *out = *in;
    }
  }
  if constexpr (std::is_pointer_v<In>) {
    serial::assign_n<serial::transfer::copy>(in, n, out);
    return in + n;
  } else {
    for (; n > 0; --n, ++in, ++out) *out = *in;
    return in;
  }
}

/// The position of the first true flag, or `n`. It may read a few flags beyond that one.
template <class Flags>
index first_flagged(Flags flags, index n) {
  constexpr index block = 32;
  index position = 0;
  for (; n - position >= block; position += block) {
    unsigned any = 0;
    IMPEL_HOST_UNROLL
    for (index i = 0; i < block; ++i, ++flags) any |= *flags ? ~0U : 0U;
    if (any != 0) {
      flags -= block;
      break;
    }
  }
  for (; position < n && !*flags; ++flags) ++position;
  return position;
}

}  // namespace impel::detail::cpu
