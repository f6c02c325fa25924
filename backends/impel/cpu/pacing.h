// Tells a short, cheap loop from a short, costly one by timing its first items.
#pragma once

#include <impel/cpu/team.h>

#include <ctime>

namespace impel::detail::cpu {

/// From this many items on, even the cheapest loop is worth its threads.
inline constexpr index always_parallel = 65'536;

/// Nanoseconds since some moment, to within a factor of two. Reading it must cost next to nothing.
inline std::uint64_t rough_clock() {
#ifdef __x86_64__
  std::uint32_t low = 0, high = 0;
  __asm__ volatile("rdtsc" : "=a"(low), "=d"(high));
  return (std::uint64_t{high} << 32 | low) / 3;
#else
  std::timespec now{};
  std::timespec_get(&now, TIME_UTC);
  return static_cast<std::uint64_t>(now.tv_sec) * 1'000'000'000 + static_cast<std::uint64_t>(now.tv_nsec);
#endif
}

/// Calls `body(begin, end)` on ever longer ranges from 0, until the rest of the `n` items promise to take longer than
/// waking other threads does. Returns how many are done.
template <class Body>
index run_while_cheap(index n, Body& body) {
  constexpr std::uint64_t measurable = 1'000, worth_threads = 20'000;
  const std::uint64_t start = n > 2 ? cpu::rough_clock() : 0;
  for (index done = 0, next = 1; done < n; next *= 16) {
    if (next + 1 >= n) next = n;
    body(done, next);
    done = next;
    if (done == n) break;
    const std::uint64_t spent = cpu::rough_clock() - start;
    if (spent > measurable && spent * (n - done) > worth_threads * done) return done;
  }
  return n;
}

/// Calls `body(begin, end)` on ranges that cover `[0, n)`, on as many threads as that is worth.
template <class Scheduler, class Body>
void share_out(index n, Body body) {
  const index done = n < always_parallel ? cpu::run_while_cheap(n, body) : 0;
  if (done < n) team<Scheduler>(n - done).for_each_range(done, n, body);
}

}  // namespace impel::detail::cpu
