// Reads flags until one is true.
#pragma once

#include <impel/core/steps.h>
#include <impel/seq/unroll.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

template <serial_backend Backend>
struct find_first_step<Backend> {
  template <class Context, class Flags, class Sink>
  IMPEL_HOST_DEVICE static void run(const Context& /*context*/, Flags flags, index n, Sink sink) {
    index i = 0;
    IMPEL_HOST_UNROLL
    for (; i < n; ++i, ++flags) {
      if (*flags) break;
    }
    sink(i);
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
