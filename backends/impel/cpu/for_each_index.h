// Shares the indices out among the threads.
#pragma once

#include <impel/cpu/pacing.h>

namespace impel::steps::inline IMPEL_BUILD {

template <class Scheduler>
struct for_each_index_step<cpu::backend<Scheduler>> {
  template <class Context, class F>
  static void run(const Context& /*context*/, index n, F f) {
    cpu::share_out<Scheduler>(n, [f](index begin, index end) mutable {
      constexpr index block = 16;  // At -O2, GCC vectorizes only loops of a fixed length.
      for (; end - begin >= block; begin += block) {
        for (index i = 0; i < block; ++i) f(begin + i);
      }
      for (; begin < end; ++begin) f(begin);
    });
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
