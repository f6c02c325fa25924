// The second kernel of the segmented sort. It merges the pieces of long segments in passes, between the caller's ranges
// and scratch. If there is less scratch than items, it goes through them a window at a time.
#pragma once

#include <impel/cuda/segmented_sort/layout.cuh>
#include <impel/cuda/tiles/tile_queue.cuh>

namespace impel::detail::gpu::segment_sort::inline IMPEL_BUILD {

/// Runs one phase after another within a launch. A phase has a part for each block, but any running block may take it.
/// All threads of all blocks must make the same calls.
class phases {
 public:
  __device__ explicit phases(handover* shared)
      : queue_(&shared->tickets, INT_MAX), finished_(&shared->finished_parts) {}

  /// Calls `work(part)` for the parts that this block draws, once all earlier phases have ended.
  template <class Work>
  __device__ void run(Work work) {
    for (; queue_.tile() < earlier_ + gridDim.x; queue_.advance()) {
      while (threadIdx.x == 0 && radix::load_acquire(finished_) < earlier_) {
      }
      __syncthreads();
      work(queue_.tile() - earlier_);
      __syncthreads();
      if (threadIdx.x == 0) {
        fence_acquire_release();
        atomicAdd(finished_, 1);
      }
    }
    earlier_ += gridDim.x;
  }

 private:
  tile_queue queue_;
  status_word* finished_;
  unsigned earlier_ = 0;
};

/// One more item for each thread than a power of two, since the first kernel's tile is cut into a power of two of
/// these.
template <int Words>
struct merge_selector {
  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture built_for) const {
    const int items = Words <= 2 ? 17 : Words <= 4 ? 9 : Words <= 8 ? 5 : 1;
    const int blocks = Words == 1 ? 5 : Words <= 16 ? 3 : 1;
    return {
        .threads = threads_for(4 * Words, 256), .items = items, .min_blocks = smaller(blocks, built_for < 80 ? 2 : 8)};
  }
};

template <class Buffers, class Offsets, class Length, class Less>
struct merge_kernel {
  using Record = typename Buffers::Record;

  Buffers buffers;
  layout<Offsets, Length> cuts;
  record_less<typename Buffers::Key, Less> less;
  handover* report;
  int reports;
  int stride;  ///< The most records that a block merges at once. It divides `cuts.tile`.

  /// Scratch stands for the items of a window. Within it, each segment is in sorted runs of `width` from its start.
  struct window {
    extent<index> items;
    index width;
  };

  /// Merges `count` records to `out`, of which `from_a` are at `a` and the rest at `b`.
  struct job {
    index a, b, out;
    short count, from_a;
    side from;
  };

  template <tile_tuning Tuning>
  __device__ void run() {
    const index longest = longest_segment<Tuning.threads>();
    if (longest == 0) return;

    phases grid(report);
    const index last = cuts.all().end, half = cuts.room / 2;
#pragma unroll 1
    for (index first = cuts.all().begin, end = first; first < last; first = end) {
      // As many whole segments as fit, or else one that does not.
      const extent<index> beyond =
          last - first <= cuts.room ? extent<index>{last, last} : cuts.around(first + cuts.room, warp_search{});
      end = beyond.begin > first ? beyond.begin : larger(beyond.end, first + cuts.room);
      // That one is sorted by odd-even transposition of half windows, which is stable.
      const index rounds = end - first <= cuts.room ? 1 : divide_up(end - first, half);
#pragma unroll 1
      for (index round = 0; round < rounds; ++round) {
#pragma unroll 1
        for (index at = first + round % 2 * half; at < end; at += cuts.room) {
          const window part{{at, smaller(at + cuts.room, end)}, round == 0 ? cuts.tile : half};
          const int passes = passes_within(part, smaller(longest, part.items.size()));
#pragma unroll 1
          for (int pass = 0; pass < passes; ++pass) grid.run([&](int share) { merge_pass<Tuning>(part, pass, share); });
        }
      }
    }
  }

  template <int Threads>
  __device__ index longest_segment() const {
    __shared__ unsigned long long longest;
    if (threadIdx.x == 0) longest = 0;
    __syncthreads();
    index mine = 0;
    for (auto i = static_cast<int>(threadIdx.x); i < reports; i += Threads) mine = larger(mine, report->longest[i]);
    maximum<> op;
    mine = gpu::warp_reduce(mine, op);
    if (lane_id() == 0) atomicMax(&longest, mine);
    __syncthreads();
    return static_cast<index>(longest);
  }

  /// Pieces that could not be left in scratch need an even number, of which the last may only copy.
  __device__ int passes_within(const window& part, index length) const {
    const int passes = passes_for(length, part.width);
    return cuts.fits_in_scratch() ? passes : passes + passes % 2;
  }

  /// Every `stride`th item of the window is a mark, which stands for up to two jobs. Blocks take the marks in turn.
  /// A block plans many jobs at once, since their searches take long: a thread for each end of each job.
  template <tile_tuning Tuning>
  __device__ void merge_pass(const window& part, int pass, int share) {
    constexpr int marks_at_once = Tuning.threads / 4;
    __shared__ job jobs[2 * marks_at_once];
    const index marks = divide_up(part.items.size(), stride), step = gridDim.x;
#pragma unroll 1
    for (index first = share; first < marks; first += marks_at_once * step) {
      const index mark = first + threadIdx.x / 4 * step;
      // Going the other way, a pass starts on what the last one left in the cache.
      job mine = mark < marks ? plan(part, pass, pass % 2 == 0 ? marks - 1 - mark : mark) : job{};
      // Unsorted runs, as from a faulty comparator, can make the ends cross. They are held to the job.
      const index a_end = gpu::from_lane_above(mine.a, 1);
      mine.from_a = static_cast<short>(clamped<index>(a_end - mine.a, mine.from_a, mine.count));
      if (threadIdx.x % 2 == 0) jobs[threadIdx.x / 2] = mine;
      __syncthreads();
      const auto planned = static_cast<int>(2 * smaller<index>(divide_up(marks - first, step), marks_at_once));
#pragma unroll 1
      for (int i = 0; i < planned; ++i) {
        if (jobs[i].count > 0) merge<Tuning>(jobs[i], part.items.begin);
      }
      __syncthreads();
    }
  }

  /// A segment's output is cut every `stride` records. The first job of a mark is the part that it lies in, and the
  /// second is the segment's last part if that comes next and holds no mark. In an odd thread, `a` is where the job's
  /// records end. `from_a` is the least that it can be.
  __device__ job plan(const window& part, int pass, index mark) {
    const index position = part.items.begin + mark * stride;
    const extent<index> whole = cuts.around(position, thread_search{});
    const index origin = larger(whole.begin, part.items.begin), length = smaller(whole.end, part.items.end) - origin;
    const int passes_left = passes_within(part, length) - pass;
    const bool is_second = threadIdx.x % 4 >= 2;
    const index first = ((position - origin) / stride + (is_second ? 1 : 0)) * stride;
    if (passes_left <= 0 || first >= length || (is_second && position + stride < origin + length)) return {};

    const index width = part.width << pass, pair = first / (2 * width) * (2 * width);
    const index a_length = smaller(width, length - pair), b_length = smaller(width, length - pair - a_length);
    const int count = count_from(first, stride, length);
    const side from = side_before(passes_left);
    const index a = origin + pair - (from == side::spare ? part.items.begin : 0), b = a + a_length;
    const index taken = first - pair + (threadIdx.x % 2 == 0 ? 0 : count);
    const auto overtakes = [&](index j, index i) { return less(buffers.load(from, b + j), buffers.load(from, a + i)); };
    const auto [from_a, from_b] =
        merge_path::of_positions<index>({a_length, b_length}, taken, overtakes, thread_search{});
    return {a + from_a,
            b + from_b,
            origin + first,
            static_cast<short>(count),
            static_cast<short>(larger<index>(count - (b_length - from_b), 0)),
            from};
  }

  template <tile_tuning Tuning>
  __device__ void merge(const job& task, index window_begin) {
    constexpr int step = sizeof(Record);
    cell<Record>* const tile = gpu::shared_cells<Record>();
    const int count = task.count, from_a = task.from_a;
    buffers.on(task.from, [&](const auto& records) {
      segment_sort::start_loading<Tuning.threads>(tile, records.from(task.a), from_a);
      segment_sort::start_loading<Tuning.threads>(tile + from_a, records.from(task.b), count - from_a);
    });
    await_tiles();

    if (from_a > 0 && from_a < count) {
      thread_share<Record, Tuning.items> mine(Tuning.items);
      const int place = static_cast<int>(threadIdx.x) * Tuning.items * step, middle = from_a * step, end = count * step;
      if (place < end) {
        const int a = gpu::merge_position(tile, 0, middle, end, smaller(from_a, count - from_a), place, less);
        mine.merge_from(tile, a, middle, place + middle - a, end, less);
      }
      __syncthreads();
      if (place < end) mine.store(&gpu::cell_at_byte(tile, place));
      __syncthreads();
    }

    const index first = task.out - (task.from == side::own ? window_begin : 0);
    buffers.on(radix::opposite(task.from), [&](const auto& records) {
      const auto out = records.from(first);
      segment_sort::store_rows<Tuning.threads>(first, count, [&](int i) { out.store(i, tile[i].value); });
    });
    __syncthreads();
  }
};

}  // namespace impel::detail::gpu::segment_sort::inline IMPEL_BUILD
