// Runs the host steps on OpenMP's threads.
#pragma once

#include <impel/core/backends.h>

#include <cstdlib>
#include <cstring>

#ifdef _OPENMP
#include <omp.h>
#endif

namespace impel::omp {

#ifdef _OPENMP

struct scheduler {
  /// About how many nanoseconds idle threads spin before they sleep. By default it is longer still.
  static constexpr unsigned idle_spin = 1'000'000;

  /// The most threads that a parallel region would get here.
  static int concurrency() { return omp_get_active_level() < omp_get_max_active_levels() ? omp_get_max_threads() : 1; }

  /// Whether each region must wait for its threads to wake. The other policy, "active", has no P in its name.
  static bool is_slow_to_start() {
    static const bool passive = [] {
      const char* const policy = std::getenv("OMP_WAIT_POLICY");  // NOLINT(concurrency-mt-unsafe)
      return policy != nullptr && std::strpbrk(policy, "Pp") != nullptr;
    }();
    return passive;
  }

  /// Calls `f(i)`, which must not throw, for each `i` below `n`. The calls may or may not overlap.
  template <class F>
  static void bulk(int n, F f) {
    // No num_threads clause: GCC's runtime ends the threads that a smaller team leaves out.
#pragma omp parallel for schedule(static, 1)
    for (int i = 0; i < n; ++i) f(i);
  }
};

#else

struct scheduler {
  static int concurrency() { return 1; }

  template <class F>
  static void bulk(int /*n*/, F /*f*/) {
    static_assert(detail::never<F>, "impel: the OpenMP backend needs -fopenmp (under nvcc, -Xcompiler -fopenmp)");
  }
};

#endif

}  // namespace impel::omp
