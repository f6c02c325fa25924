// Assigns one item after another.
#pragma once

#include <impel/core/steps.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

template <serial_backend Backend>
struct transform_step<Backend> {
  template <class Context, class In, class Out>
  IMPEL_HOST_DEVICE static void run(const Context& /*context*/, In in, index n, Out out) {
    for (; n > 0; --n, ++in, ++out) *out = *in;
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
