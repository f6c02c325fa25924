// Folds from left to right.
#pragma once

#include <impel/core/steps.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail::serial {

template <class T, class In, class Op>
IMPEL_HOST_DEVICE T fold(T sum, In in, index n, Op& op) {
  for (; n > 0; --n, ++in) sum = static_cast<T>(op(sum, static_cast<T>(*in)));
  return sum;
}

}  // namespace impel::detail::serial

namespace impel::steps::inline IMPEL_BUILD {

template <serial_backend Backend>
struct reduce_step<Backend> {
  template <class Context, class In, class T, class Op, class Sink>
  IMPEL_HOST_DEVICE static void run(const Context& /*context*/, In in, index n, T init, Op op, Sink sink) {
    sink(serial::fold(std::move(init), in, n, op));
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
