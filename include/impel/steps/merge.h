// Required step: merges two sorted ranges.
#pragma once

#include <impel/cpu/merge.h>
#include <impel/seq/merge.h>
#include <impel/steps/run.h>
#ifdef __CUDACC__
#include <impel/cuda/merge.cuh>
#endif

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

template <class Backend>
struct merge_step : missing_step<Backend> {};

template <class Policy, class A, class B, class Out, class Less>
IMPEL_HOST_DEVICE void merge(const Policy& policy, A a, index a_length, B b, index b_length, Out out, Less less) {
  steps::run<merge_step>(policy, a, a_length, b, b_length, out, detail::as_callable(less));
}

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
