// Required step: calls a functor with every index.
#pragma once

#include <impel/cpu/for_each_index.h>
#include <impel/seq/for_each_index.h>
#include <impel/steps/run.h>
#ifdef __CUDACC__
#include <impel/cuda/for_each_index.cuh>
#endif

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

template <class Backend>
struct for_each_index_step : missing_step<Backend> {};

template <class Policy, class Length, class F>
IMPEL_HOST_DEVICE void for_each_index(const Policy& policy, Length n, F f) {
  steps::run<for_each_index_step>(policy, n, detail::as_callable(f));
}

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
