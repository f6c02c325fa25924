// Optional step: assigns one range to another. Any work on the items is the input iterator's.
#pragma once

#include <impel/core/bind_front.h>
#include <impel/cpu/transform.h>
#include <impel/seq/transform.h>
#include <impel/steps/for_each_index.h>
#ifdef __CUDACC__
#include <impel/cuda/transform.cuh>
#endif

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

struct assign_at {
  template <class In, class Out>
  IMPEL_HOST_DEVICE void operator()(In in, Out out, index i) const {
    out[i] = in[i];
  }
};

template <class Backend>
struct transform_step {
  template <class Context, class In, class Length, class Out>
  IMPEL_HOST_DEVICE static void run(const Context& context, In in, Length n, Out out) {
    steps::for_each_index(context, n, detail::bind_front(assign_at{}, in, out));
  }
};

template <class Policy, class In, class Length, class Out>
IMPEL_HOST_DEVICE void transform(const Policy& policy, const In& in, Length n, const Out& out) {
  steps::run<transform_step>(policy, in, n, out);
}

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
