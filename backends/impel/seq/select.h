// Copies the flagged items, one after another.
#pragma once

#include <impel/core/steps.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

template <serial_backend Backend>
struct select_step<Backend> {
  template <class Context, class In, class Flags, class Out, class Sink>
  IMPEL_HOST_DEVICE static void run(const Context& /*context*/, In in, Flags flags, index n, Out out, Sink sink) {
    index kept = 0;
    for (; n > 0; --n, ++in, ++flags) {
      if (*flags) {
        *out = *in;
        ++out;
        ++kept;
      }
    }
    sink(kept);
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
