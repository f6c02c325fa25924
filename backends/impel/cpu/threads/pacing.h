// Tells a short, cheap loop from a short, costly one by timing its first items.
#pragma once

#include <impel/cpu/threads/team.h>

#include <utility>

namespace impel::detail::cpu {

/// From this many items on, even the cheapest loop is worth its threads.
inline constexpr index always_parallel = 262'144;

/// How many times longer than usual a call must be to be worth the threads of `Scheduler`.
template <class Scheduler>
index reluctance() {
  if constexpr (requires { Scheduler::is_slow_to_start(); }) return Scheduler::is_slow_to_start() ? 4 : 1;
  return requires { typename Scheduler::is_eager; } ? 0 : 1;
}

/// How many of the caller's items it takes to make one of `In`.
template <class In>
inline constexpr index items_behind = 1;

/// Whether `n` items go to the threads untimed. A scheduler that `is_eager`, as tests' are, gets all but a handful.
template <class Scheduler>
bool needs_no_timing(index n) {
  return n >= 4096 && n >= always_parallel * cpu::reluctance<Scheduler>();
}

/// The nanoseconds of work that repay starting threads that are awake, and moving data to their caches.
enum class break_even : std::uint64_t { independent_items = 10'000, linked_items = 20'000 };

/// Whether `rest` items repay other threads, if `timed` took some nanoseconds.
template <class Scheduler>
bool worth_threads(break_even least, index rest, index timed, std::uint64_t spent) {
  return spent * rest > static_cast<std::uint64_t>(least) * timed * cpu::reluctance<Scheduler>();
}

/// Whether they also repay waking those threads.
inline bool worth_waking(break_even least, index rest, index timed, std::uint64_t spent) {
  return spent * rest > (static_cast<std::uint64_t>(least) + 40'000) * timed;
}

/// Calls `body(begin, end)` on ever longer ranges from 0, until the rest of the `n` items are `worth_threads`. Returns
/// how many are done. It goes by the latest range, since the first ones also pay for a cold cache.
template <class Scheduler, class Body>
index run_while_cheap(index n, Body& body, break_even least = break_even::linked_items) {
  constexpr std::uint64_t measurable = 500, more_than_cold = 5000;
  std::uint64_t now = n > 2 ? cpu::rough_clock() : 0;
  bool let_sleep = false;
  for (index done = 0, next = 1; done < n;) {
    if (next + 1 >= n) next = n;
    body(done, next);
    const index timed = next - std::exchange(done, next);
    if (done == n) break;
    const std::uint64_t start = std::exchange(now, cpu::rough_clock()), spent = now - start;
    const bool tells = spent > (done == 1 ? more_than_cold : measurable);
    if (tells && cpu::worth_threads<Scheduler>(least, n - done, timed, spent)) {
      let_sleep = idle_threads<Scheduler>::are_asleep(now) && !cpu::worth_waking(least, n - done, timed, spent);
      if (!let_sleep) return done;
    }
    next *= spent > measurable / 4 ? 4 : done == 1 ? 16 : 64;
  }
  if (let_sleep) idle_threads<Scheduler>::note_use(cpu::rough_clock());
  return n;
}

/// Begins a loop over `n` tasks that need nothing from each other and hold `items` items. Returns how many are done.
template <class Scheduler, class Body>
index run_first_tasks(index n, index items, Body& body) {
  if (cpu::needs_no_timing<Scheduler>(items)) return 0;
  return cpu::run_while_cheap<Scheduler>(n, body, break_even::independent_items);
}

/// Reads an item, and finds out whether `rest` more like it are `worth_threads`.
template <class Scheduler, class T>
struct timed_item {
  T item;
  bool is_costly;

  template <class In>
  timed_item(In& in, index rest) : timed_item(cpu::rough_clock(), in, rest) {}

 private:
  template <class In>
  timed_item(std::uint64_t start, In& in, index rest) : item(static_cast<T>(*in)) {
    constexpr std::uint64_t more_than_noise = 60;
    __asm__ volatile("" : : "r"(&item) : "memory");  // The item is made before the clock is read.
    const std::uint64_t spent = cpu::rough_clock() - start;
    is_costly = spent > more_than_noise && cpu::worth_threads<Scheduler>(break_even::linked_items, rest, 1, spent);
  }
};

/// Calls `body(begin, end)` on ranges that cover `[0, n)`, on as many threads as that is worth.
template <class Scheduler, class Body>
void share_out(index n, Body body) {
  const index done = cpu::run_first_tasks<Scheduler>(n, n, body);
  if (done < n) team<Scheduler>(n - done).for_each_range(done, n, body);
}

/// Reads `n` costly items into an array of numbers or flags.
template <class Scheduler, class In, class T>
void read_items(const In& in, index n, T* out) {
  cpu::share_out<Scheduler>(n, [in, out](index i, index end) {
    for (In item = in + i; i < end; ++i, ++item) out[i] = static_cast<T>(*item);
  });
}

/// Chooses between a loop with branches and one without, for one piece of work after another, by which has been faster
/// on this input. The slower gets another try when that costs about 1% of the time.
class faster_way {
 public:
  /// Calls one of the two, which must have the same effect. Both work on `items` items, and `later` ones follow.
  template <class Without, class With>
  void run(index items, index later, Without without_branches, With with_branches) {
    constexpr index worth_choosing = 256;
    const bool may_choose = items >= worth_choosing, is_timed = items >= 64 && later >= worth_choosing;
    const int slower = pace_[1] < pace_[0] ? 0 : 1;
    const bool retry = since_retry_ >= (100 * (pace_[slower] - pace_[1 - slower]) + 8 * pace_[slower]) * items;
    const int way = !may_choose ? 1 : retry ? slower : 1 - slower;
    const std::uint64_t start = is_timed ? cpu::rough_clock() : 0;
    way == 0 ? without_branches() : with_branches();
    if (!is_timed) return;
    const std::uint64_t spent = (cpu::rough_clock() - start) * 1024;
    pace_[way] = spent / static_cast<std::uint64_t>(items) + 1;
    since_retry_ = retry ? 0 : since_retry_ + spent;
  }

 private:
  /// Nanoseconds for 1,024 items. Branches come first, and stay unless they seem to be mispredicted.
  std::uint64_t pace_[2] = {800, 0}, since_retry_ = 0;
};

}  // namespace impel::detail::cpu
