// Required step: folds a range into one value.
#pragma once

#include <impel/cpu/reduce.h>
#include <impel/seq/reduce.h>
#include <impel/steps/run.h>
#ifdef __CUDACC__
#include <impel/cuda/reduce.cuh>
#endif

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

template <class Backend>
struct reduce_step : missing_step<Backend> {};

template <class Policy, class In, class Length, class T, class Op, class Finish = as_is>
IMPEL_HOST_DEVICE auto reduce(const Policy& policy, In in, Length n, T init, Op op, Finish finish = {}) {
  return steps::run_for<reduce_step, T>(policy, finish, in, n, held<T>{init}, detail::folding<T>(op));
}

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
