// Folds from left to right.
#pragma once

#include <impel/core/steps.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

template <serial_backend Backend>
struct reduce_step<Backend> {
  template <class Context, class In, class T, class Op, class Sink>
  IMPEL_HOST_DEVICE static void run(const Context& /*context*/, In in, index n, T sum, Op op, Sink sink) {
    for (; n > 0; --n, ++in) sum = static_cast<T>(op(sum, static_cast<T>(*in)));
    sink(std::move(sum));
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
