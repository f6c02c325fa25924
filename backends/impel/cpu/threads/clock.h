// The clock that paces the host steps, and what it tells of a scheduler's idle threads.
#pragma once

#include <cstdint>
#include <ctime>

namespace impel::detail::cpu {

/// Nanoseconds since some moment, to within a factor of two. Reading it must cost next to nothing.
inline std::uint64_t rough_clock() {
#ifdef __x86_64__
  std::uint32_t low = 0, high = 0;
  __asm__ volatile("rdtsc" : "=a"(low), "=d"(high));
  return (std::uint64_t{high} << 32 | low) / 3;
#else
  ::timespec now{};  // As in core/seed.h, some builds of libstdc++ lack these two in std.
  ::timespec_get(&now, TIME_UTC);
  return static_cast<std::uint64_t>(now.tv_sec) * 1'000'000'000 + static_cast<std::uint64_t>(now.tv_nsec);
#endif
}

/// Idle threads spin for `Scheduler::idle_spin` nanoseconds, and then sleep. A loop that did without them to save
/// waking them counts as a use too, so a series of such loops wakes them once and then keeps them busy.
template <class Scheduler>
class idle_threads {
 public:
  static void note_use(std::uint64_t now) { last_use_ = now; }

  static bool are_asleep([[maybe_unused]] std::uint64_t now) {
    if constexpr (requires { Scheduler::idle_spin; }) return now > last_use_ + Scheduler::idle_spin;
    return false;
  }

 private:
  static inline thread_local std::uint64_t last_use_ = 0;
};

}  // namespace impel::detail::cpu
