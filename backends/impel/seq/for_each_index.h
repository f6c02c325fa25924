// Calls a functor with each index in turn.
#pragma once

#include <impel/core/steps.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

template <serial_backend Backend>
struct for_each_index_step<Backend> {
  template <class Context, class F>
  IMPEL_HOST_DEVICE static void run(const Context& /*context*/, index n, F f) {
    for (index i = 0; i < n; ++i) f(i);
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
