// Shares the items out among the threads.
#pragma once

#include <impel/cpu/pacing.h>
#include <impel/cpu/vectorize.h>

namespace impel::steps::inline IMPEL_BUILD {

template <class Scheduler>
struct transform_step<cpu::backend<Scheduler>> {
  template <class Context, class In, class Out>
  static void run(const Context& /*context*/, In in, index n, Out out) {
    cpu::share_out<Scheduler>(
        n, [in, out](index begin, index end) { cpu::assign_in_blocks(in + begin, end - begin, out + begin); });
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
