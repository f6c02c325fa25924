// The policies and tags that each system has under its own name.
#pragma once

#include <impel/core/policy.h>

#define IMPEL_DEFINE_SYSTEM(name)                            \
  namespace impel::name {                                    \
  template <class Derived>                                   \
  using execution_policy = backend_policy<backend, Derived>; \
  using tag = system_tag<backend>;                           \
  using par_t = detail::policy_value<backend>;               \
  IMPEL_CONSTANT par_t par{};                                \
  }

IMPEL_DEFINE_SYSTEM(cpp)
IMPEL_DEFINE_SYSTEM(omp)
IMPEL_DEFINE_SYSTEM(tbb)
IMPEL_DEFINE_SYSTEM(cuda)
#undef IMPEL_DEFINE_SYSTEM

namespace impel::cuda {

/// Like `par`, but a call returns without waiting for its work, unless it returns something that the work computes.
IMPEL_CONSTANT par_t par_nosync{call_options{.completion = completion::nosync}};

}  // namespace impel::cuda
