// Folds from left to right, except where nobody could tell.
#pragma once

#include <impel/core/steps.h>
#include <impel/seq/unroll.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail::serial {

template <class T, class In, class Op>
IMPEL_HOST_DEVICE T fold(T sum, In in, index n, Op& op) {
  for (; n > 0; --n, ++in) sum = static_cast<T>(op(sum, static_cast<T>(*in)));
  return sum;
}

/// The fold of `n` items, of which there is at least one. How they are grouped depends on `n` alone: numbers
/// go to separate lanes, if that is allowed, so that the loop vectorizes.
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

}  // namespace impel::detail::serial

namespace impel::steps::inline IMPEL_BUILD {

template <serial_backend Backend>
struct reduce_step<Backend> {
  template <class Context, class In, class T, class Op, class Sink>
  IMPEL_HOST_DEVICE static void run(const Context& /*context*/, In in, index n, T init, Op op, Sink sink) {
#ifndef __CUDA_ARCH__
    if constexpr (std::is_integral_v<T> && commutes<Op, T>) {
      if (n > 0) return sink(static_cast<T>(op(init, serial::fold_items<T>(in, n, op))));
    }
#endif
    sink(serial::fold(std::move(init), in, n, op));
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
