// Required step: writes the running folds of a range.
#pragma once

#include <impel/cpu/scan.h>
#include <impel/seq/scan.h>
#include <impel/steps/run.h>
#ifdef __CUDACC__
#include <impel/cuda/scan.cuh>
#endif

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

template <class Backend>
struct scan_step : missing_step<Backend> {};

template <class Policy, class In, class Length, class Out, class Start, class Op>
IMPEL_HOST_DEVICE void scan(const Policy& policy, In in, Length n, Out out, Start start, Op op) {
  steps::run<scan_step>(policy, in, n, out, held<Start>{start}, detail::folding<typename Start::value_type>(op));
}

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
