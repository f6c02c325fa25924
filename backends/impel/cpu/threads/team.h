// Spreads tasks over a scheduler's threads.
//
// A scheduler has `concurrency()` and `bulk(n, f)`, and may grant fewer threads than it offered. So tasks are not
// assigned: each worker takes the next one in order, and a task that has been taken is running.
#pragma once

#include <impel/cpu/threads/clock.h>
#include <impel/seq/items.h>

#include <atomic>
#include <exception>

namespace impel::detail::cpu {

using detail::divide_up, detail::larger, detail::smaller;

/// Data that different threads write is kept this far apart.
inline constexpr std::size_t cache_line = 128;

/// `n` items in consecutive tiles of `width`, of which the last may be shorter.
struct tiling {
  index n, width;

  index count() const { return cpu::divide_up(n, width); }
  index begin(index tile) const { return smaller(tile * width, n); }
  index length(index tile) const { return smaller(width, n - tile * width); }
};

/// At most `count` tiles over `n` items.
inline tiling tiles_by_count(index n, index count) { return {n, larger(cpu::divide_up(n, count), index{1})}; }

/// What the workers of one parallel phase share. It hides the tasks' type, so a scheduler's code is compiled once.
class job {
 public:
  template <class Body>
  job(index tasks, const Body& body) : tasks_(tasks), body_(&body), work_(&work_with<Body>) {}

  void work(index worker) noexcept {
    try {
      work_(*this, worker);
    } catch (...) {
      stop();
      if (!failed_.exchange(true)) error_ = std::current_exception();
    }
  }

  void rethrow_first_error() const {
    if (error_) std::rethrow_exception(error_);
  }

 private:
  template <class Body>
  static void work_with(job& self, index worker) {
    Body body = *static_cast<const Body*>(self.body_);
    for (index task = self.take(); task < self.tasks_; task = self.take()) {
      if constexpr (std::is_void_v<decltype(body(task, worker))>) {
        body(task, worker);
      } else if (!body(task, worker)) {
        self.stop();
      }
    }
  }

  index take() { return next_.fetch_add(1, std::memory_order_relaxed); }
  void stop() { next_.store(tasks_, std::memory_order_relaxed); }

  alignas(cache_line) std::atomic<index> next_ = 0;
  std::atomic<bool> failed_ = false;
  index tasks_;
  const void* body_;
  void (*work_)(job&, index);
  std::exception_ptr error_;
};

/// Tasks in consecutive parts, one for each worker or for a few neighbours.
class parts {
 public:
  parts(index tasks, index workers) : count_(smaller(workers, index{most})), workers_(workers), tasks_(tasks) {}

  /// Calls `run(task)` on the tasks that it can take from a worker's own part, and then from the others. Once a call
  /// throws, no more tasks begin.
  template <class Run>
  void drain(index worker, Run run) {
    try {
      for (index turn = 0; turn < count_; ++turn) {
        const index part = (worker * count_ / workers_ + turn) % count_;
        const index begin = part * tasks_ / count_, length = (part + 1) * tasks_ / count_ - begin;
        std::atomic<index>& taken = counters_[part].taken;
        if (taken.load(std::memory_order_relaxed) >= length) continue;
        for (index task = 0; (task = taken.fetch_add(1, std::memory_order_relaxed)) < length;) run(begin + task);
      }
    } catch (...) {
      for (counter& part : counters_) part.taken.store(tasks_, std::memory_order_relaxed);
      throw;
    }
  }

 private:
  static constexpr int most = 32;

  struct alignas(cache_line) counter {
    std::atomic<index> taken = 0;
  };

  counter counters_[most];
  index count_, workers_, tasks_;
};

/// The workers of one step.
template <class Scheduler>
class team {
  static_assert(
      requires { sizeof(Scheduler); },
      "impel: include <impel/system/omp/execution_policy.h> or <impel/system/tbb/execution_policy.h> to use "
      "that backend");

 public:
  /// As many workers as the scheduler offers, but no more than `most`.
  explicit team(index most) : size_(larger(smaller<index>(Scheduler::concurrency(), most), index{1})) {}

  index size() const { return size_; }

  /// Calls `body(task, worker)` for each task, where `worker < size()` and each worker has its own copy of `body`.
  /// Once a call returns false or throws, no more tasks begin. The first exception is thrown on to the caller.
  template <class Body>
  void for_each_task(index tasks, const Body& body) const {
    job shared(tasks, body);
    run(shared, smaller(size_, tasks));
  }

  /// Calls `body(begin, end)` on ranges that cover `[first, last)`: enough of them to even out uneven work. A worker
  /// begins on the same part in every call, which keeps that part in its cache and its node's memory.
  template <class Body>
  void for_each_range(index first, index last, const Body& body) const {
    const index n = last - first;
    tiling ranges = cpu::tiles_by_count(n, larger(8 * size_, smaller(64 * size_, n / 65'536)));
    if (ranges.width > 1024) ranges.width &= ~index{63};  // Whole vectors and cache lines.
    parts untaken(ranges.count(), size_);
    for_each_task(smaller(size_, ranges.count()), [&untaken, first, ranges, own = body](index /*task*/,
                                                                                        index worker) mutable {
      untaken.drain(worker, [&](index range) { own(first + ranges.begin(range), first + ranges.begin(range + 1)); });
    });
  }

 private:
  static void run(job& shared, index workers) {
    if (workers > 1) {
      Scheduler::bulk(static_cast<int>(workers), [&shared](int worker) { shared.work(worker); });
      idle_threads<Scheduler>::note_use(cpu::rough_clock());
    } else {
      shared.work(0);
    }
    shared.rethrow_first_error();
  }

  index size_;
};

}  // namespace impel::detail::cpu
