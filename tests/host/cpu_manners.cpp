// The host backends keep to the threads that the user allows, and leave alone the cores that they do not need.
#include <impel/for_each.h>
#include <impel/scatter.h>

#include <atomic>
#include <chrono>
#include <ctime>
#include <functional>
#include <mutex>
#include <set>

#include "host/crews.h"

namespace {

using length = std::ptrdiff_t;
using parallel_backends = test::type_list<impel::omp::backend, impel::tbb::backend>;

/// The values that `probe()` has in the functor of a call with enough costly items for every thread.
template <class Backend>
auto values_in_a_call(auto probe) {
  std::set<decltype(probe())> seen;
  std::mutex mutex;
  impel::steps::for_each_index(test::policy<Backend>, length{64}, [&](length /*item*/) {
    std::this_thread::sleep_for(std::chrono::microseconds(200));
    const std::scoped_lock lock(mutex);
    seen.insert(probe());
  });
  return seen;
}

constexpr auto thread_id = [] { return std::this_thread::get_id(); };

}  // namespace

TEST_CASE("a TBB call stays in the caller's arena", "[runtime]") {
  test::with_threads(8, [] {
    tbb::task_arena(3).execute([] {
      const auto arena_size = [] { return tbb::this_task_arena::max_concurrency(); };
      REQUIRE(values_in_a_call<impel::tbb::backend>(arena_size) == std::set{3});
    });
  });
}

TEST_CASE("an OpenMP call keeps to the number of threads that is set, and leaves it as it is", "[runtime]") {
  test::with_threads(3, [] {
    REQUIRE(*values_in_a_call<impel::omp::backend>(omp_get_num_threads).rbegin() == 3);
    REQUIRE(omp_get_max_threads() == 3);
  });
}

TEST_CASE("an OpenMP call in a parallel region gets more threads only if nesting is on", "[runtime]") {
  const int levels = GENERATE(1, 2), before = omp_get_max_active_levels();
  std::size_t threads = 0;
  omp_set_max_active_levels(levels);
#pragma omp parallel num_threads(2)
#pragma omp single
  {
    omp_set_num_threads(3);
    for (int attempt = 0; attempt < 10 && threads <= 1; ++attempt) {
      threads = values_in_a_call<impel::omp::backend>(thread_id).size();
    }
  }
  omp_set_max_active_levels(before);
  REQUIRE((threads > 1) == (levels > 1));
}

TEMPLATE_LIST_TEST_CASE("a few cheap items stay on the calling thread", "[runtime]", parallel_backends) {
  test::with_threads(3, [] {
    // A call that is interrupted takes its items for costly ones, so not every attempt need succeed.
    bool stayed = false;
    for (int attempt = 0; attempt < 100 && !stayed; ++attempt) {
      std::atomic<int> shared = 0;
      impel::steps::for_each_index(test::policy<TestType>, length{20}, [&shared, calls = 0](length i) mutable {
        if (calls++ != i || omp_in_parallel() != 0) ++shared;  // Each worker has its own copy of a functor.
      });
      stayed = shared == 0;
    }
    REQUIRE(stayed);
  });
}

TEST_CASE("threads are taken to sleep some time after this thread's last use of them") {
  using threads = impel::detail::cpu::idle_threads<impel::tbb::scheduler>;
  constexpr std::uint64_t used = 1'000'000'000, spin = impel::tbb::scheduler::idle_spin;
  threads::note_use(used);
  REQUIRE_FALSE(threads::are_asleep(used + spin));
  REQUIRE(threads::are_asleep(used + spin + 1));

  // A shared call counts as a use.
  test::with_threads(2, [] {
    threads::note_use(0);
    values_in_a_call<impel::tbb::backend>(thread_id);
    REQUIRE_FALSE(threads::are_asleep(spin + 1));
  });
}

TEST_CASE("a scatter is shared unless it jumps about within one core's cache") {
  struct counted_scheduler {
    using is_eager [[maybe_unused]] = void;
    static int& starts() {
      static int count = 0;
      return count;
    }
    static int concurrency() { return 2; }
    static void bulk(int n, const std::function<void(int)>& f) {
      for (++starts(); n-- > 0;) f(n);
    }
  };
  const auto [n, stride, is_shared] =
      GENERATE(table<length, length, bool>({{10'000, 7919, false}, {10'000, 1, true}, {1'000'000, 7919, true}}));
  CAPTURE(n, stride);
  const auto items = test::random_items<int>(n, 1000);
  std::vector<int> map(n), out(n), expected(n);
  for (length i = 0; i < n; ++i) expected[map[i] = static_cast<int>(i * stride % n)] = items[i];
  counted_scheduler::starts() = 0;
  impel::scatter(test::policy<impel::detail::cpu::backend<counted_scheduler>>, items.begin(), items.end(), map.begin(),
                 out.begin());
  REQUIRE(test::first_difference(out, expected) == -1);
  REQUIRE((counted_scheduler::starts() > 0) == is_shared);
}

TEST_CASE("a scatter takes a map of chars without a warning") {
  const std::vector<int> items{7, 8, 9};
  const std::vector<char> map{2, 0, 1};
  std::vector<int> out(3);
  impel::scatter(impel::omp::par, items.begin(), items.end(), map.begin(), out.begin());
  REQUIRE(out == std::vector{8, 9, 7});
}

TEST_CASE("threads that wait for a stalled one go to sleep") {
  constexpr length n = 20'000;
  constexpr auto stall = std::chrono::milliseconds(400);
  std::clock_t used = 0;
  const auto ones = impel::detail::mapped(
      [&used, stall](length i) {
        if (i == 5) {
          std::this_thread::sleep_for(stall / 4);  // The others read their tiles.
          used = -std::clock();
          std::this_thread::sleep_for(stall);
          used += std::clock();
        }
        return 1;
      },
      impel::detail::positions());
  std::vector<int> kept(n);
  test::with_crew({test::runtime::threads, 3}, [&] {
    REQUIRE(impel::steps::select(test::on_crew, impel::detail::positions(), ones, n, kept.data()) == n);
  });
  REQUIRE(1000 * used / CLOCKS_PER_SEC < stall.count() / 8);
}

TEST_CASE("a worker takes its own part of a range first, and then the others") {
  std::vector<length> order;
  impel::detail::cpu::parts(6, 3).drain(1, [&](length task) { order.push_back(task); });
  REQUIRE(order == std::vector<length>{2, 3, 4, 5, 0, 1});
}
