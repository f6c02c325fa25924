// Required step: copies the flagged items of a range.
#pragma once

#include <impel/cpu/select.h>
#include <impel/seq/select.h>
#include <impel/steps/run.h>
#ifdef __CUDACC__
#include <impel/cuda/select.cuh>
#endif

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

template <class Backend>
struct select_step : missing_step<Backend> {};

template <class Policy, class In, class Flags, class Length, class Out, class Finish = as_is>
IMPEL_HOST_DEVICE auto select(const Policy& policy, In in, Flags flags, Length n, Out out, Finish finish = {}) {
  return steps::run_for<select_step, index>(policy, finish, in, flags, n, out);
}

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
