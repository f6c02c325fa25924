// Runs the host steps in the caller's TBB arena.
#pragma once

#include <impel/core/backends.h>
#include <oneapi/tbb/parallel_for.h>
#include <oneapi/tbb/task_arena.h>

namespace impel::tbb {

struct scheduler {
  /// About how many nanoseconds idle threads spin before they sleep.
  static constexpr unsigned idle_spin = 100'000;

  /// The most threads that the current arena can have.
  static int concurrency() { return ::tbb::this_task_arena::max_concurrency(); }

  /// Calls `f(i)`, which must not throw, for each `i` below `n`. The calls may or may not overlap.
  template <class F>
  static void bulk(int n, F f) {
    // If `f(i)` waits in a nested call, its thread must not start an `f(j)` that waits for `f(i)`.
    const auto isolated_call = [&](int i) { ::tbb::this_task_arena::isolate([&] { f(i); }); };
    // The static partitioner offers each `i` to the same thread every time.
    // Cancelling the caller's task group must not leave a step half done.
    ::tbb::task_group_context group(::tbb::task_group_context::isolated);
    ::tbb::this_task_arena::isolate(
        [&] { ::tbb::parallel_for(0, n, isolated_call, ::tbb::static_partitioner{}, group); });
  }
};

}  // namespace impel::tbb
