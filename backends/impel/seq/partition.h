// Copies each item to one of two outputs.
#pragma once

#include <impel/core/steps.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

template <serial_backend Backend>
struct partition_step<Backend> {
  template <class Context, class In, class Flags, class OutTrue, class OutFalse, class Sink>
  IMPEL_HOST_DEVICE static void run(const Context& /*context*/, In in, Flags flags, index n, OutTrue out_true,
                                    OutFalse out_false, Sink sink) {
    index flagged = 0;
    for (; n > 0; --n, ++in, ++flags) {
      if (*flags) {
        *out_true = *in;
        ++out_true;
        ++flagged;
      } else {
        *out_false = *in;
        ++out_false;
      }
    }
    sink(flagged);
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
