// Assigns one item after another.
#pragma once

#include <impel/seq/items.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

template <serial_backend Backend>
struct transform_step<Backend> {
  template <class Context, class In, class Out>
  IMPEL_HOST_DEVICE static void run(const Context& /*context*/, In in, index n, Out out) {
    serial::assign_n<serial::transfer::copy>(in, n, out);
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
