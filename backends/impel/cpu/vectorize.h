// Loops in the shape that GCC vectorizes at -O2: a fixed length, and no store that could change a later load.
#pragma once

#include <impel/seq/items.h>
#include <impel/seq/reduce.h>

// Unrolls the next loop, once it is vectorized if it can be. GCC does not at -O2, and leaves local arrays in memory.
#if defined(__NVCC__) || defined(__clang__)
#define IMPEL_HOST_UNROLL
#else
#define IMPEL_HOST_UNROLL _Pragma("GCC unroll 8")
#endif

namespace impel::detail::cpu {

/// Whether `In` computes numbers that go to an array of numbers. A plain copy is left to `memmove`.
template <class In, class Out>
concept computes_numbers = std::is_pointer_v<Out> && std::is_arithmetic_v<value_t<Out>> &&
                           std::is_arithmetic_v<std::remove_cvref_t<reference_t<In>>> &&
                           !(std::is_pointer_v<In> && std::is_same_v<value_t<In>, value_t<Out>>);

/// Assigns `n` items. It may read several before it writes the first of them.
template <class In, class Out>
void assign_in_blocks(In in, index n, Out out) {
  if constexpr (computes_numbers<In, Out>) {
    constexpr index block = 16;
    for (; n >= block; n -= block, out += block) {
      value_t<Out> staged[block];
      IMPEL_HOST_UNROLL
      for (index i = 0; i < block; ++i, ++in) staged[i] = static_cast<value_t<Out>>(*in);
      IMPEL_HOST_UNROLL
      for (index i = 0; i < block; ++i) out[i] = staged[i];
    }
  }
  serial::assign_n<serial::transfer::copy>(in, n, out);
}

/// The fold of `n` items, of which there is at least one. How they are grouped depends on `n` alone.
template <class T, class In, class Op>
T fold_items(In in, index n, Op& op) {
  if constexpr (commutes<Op, T> && std::is_arithmetic_v<T> && !std::is_same_v<T, bool>) {
    constexpr index lanes = sizeof(T) > 4 ? 16 : 32;
    if (n >= 2 * lanes) {
      T sums[lanes];
      IMPEL_HOST_UNROLL
      for (index i = 0; i < lanes; ++i, ++in) sums[i] = static_cast<T>(*in);
      for (n -= lanes; n >= lanes; n -= lanes) {
        IMPEL_HOST_UNROLL
        for (index i = 0; i < lanes; ++i, ++in) sums[i] = static_cast<T>(op(sums[i], static_cast<T>(*in)));
      }
      constexpr index quarter = lanes / 4;
      for (index i = 0; i < quarter; ++i) {
        T low = static_cast<T>(op(sums[i], T{sums[i + quarter]}));
        sums[i] = static_cast<T>(op(low, static_cast<T>(op(sums[i + 2 * quarter], T{sums[i + 3 * quarter]}))));
      }
      return serial::fold(serial::fold(sums[0], sums + 1, quarter - 1, op), in, n, op);
    }
  }
  auto first = static_cast<T>(*in);
  return serial::fold(std::move(first), ++in, n - 1, op);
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
