// Required step: finds the first true flag.
#pragma once

#include <impel/cpu/find_first.h>
#include <impel/seq/find_first.h>
#include <impel/steps/run.h>
#ifdef __CUDACC__
#include <impel/cuda/find_first.cuh>
#endif

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

template <class Backend>
struct find_first_step : missing_step<Backend> {};

template <class Policy, class Flags, class Length, class Finish = as_is>
IMPEL_HOST_DEVICE auto find_first(const Policy& policy, Flags flags, Length n, Finish finish = {}) {
  return steps::run_for<find_first_step, index>(policy, finish, flags, n);
}

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
