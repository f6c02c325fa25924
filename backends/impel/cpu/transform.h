// Shares the items out among the threads.
#pragma once

#include <impel/cpu/pacing.h>
#include <impel/cpu/vectorize.h>

namespace impel::steps::inline IMPEL_BUILD {

template <class Scheduler>
struct transform_step<cpu::backend<Scheduler>> {
  template <class Context, class In, class Out>
  static void run(const Context& /*context*/, In in, index n, Out out) {
    if constexpr (serial::copies_bytes<In, Out>) {
      // This is known to be cheap, and often quicker than reading the clock.
      if (n * index{sizeof(*out)} < cpu::always_parallel) {
        serial::assign_n<serial::transfer::copy>(in, n, out);
        return;
      }
    }
    // A thread keeps one iterator from range to range, so that a generator in it goes on and does not start again.
    cpu::share_out<Scheduler>(n, [in, out, at = index{0}](index begin, index end) mutable {
      in = cpu::assign_in_blocks(in + (begin - at), end - begin, out + begin);
      at = end;
    });
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
