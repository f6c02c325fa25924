// Kernels in which each warp walks a span of a tile straight from memory, keeps what it will output in shared memory,
// and stores that once it knows what came before the span.
#pragma once

#include <impel/cuda/runtime/launch.cuh>
#include <impel/cuda/tiles/look_back.cuh>
#include <impel/cuda/tiles/tile.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

/// What a warp has in flight at once: a few rows, in each of which a lane has a run of neighbouring items.
struct batch_shape {
  int run, rows;

  IMPEL_HOST_DEVICE constexpr int row_size() const { return warp_size * run; }
  IMPEL_HOST_DEVICE constexpr int size() const { return rows * row_size(); }
};

/// The longest run of whole vectors of `Its` that `items` divide into and that fits in registers at `bytes` an item.
template <class... Its>
IMPEL_HOST_DEVICE constexpr int run_of(int items, int bytes) {
  return vector_items<Its...> * bytes <= 96 && items % vector_items<Its...> == 0 ? vector_items<Its...> : 1;
}

/// The largest batch that a thread's `items` divide into, if each holds `bytes` of its registers.
template <class... Its>
IMPEL_HOST_DEVICE constexpr batch_shape batch_for(int items, int bytes) {
  const int run = run_of<Its...>(items, bytes);
  int rows = clamped(64 / (run * larger(bytes, 4)), 1, run <= 4 ? 4 : 2);
  while (items / run % rows != 0) --rows;
  return {run, rows};
}

/// What a kernel can afford. One that runs out of registers is very slow, since its shared memory leaves little cache.
struct span_budget {
  int warps, bytes_per_thread, blocks;
};

/// As many whole batches as fit in the budget, if an item takes `Bytes` of shared memory and `RegisterBytes`.
template <int Bytes, int RegisterBytes, class... Its>
IMPEL_HOST_DEVICE constexpr tile_tuning span_tuning(architecture built_for, span_budget budget) {
  tile_tuning tuning = fitted_tile<Bytes>(built_for);
  // Each warp has four summaries beside its room, and these may hold an item each.
  if (Bytes > 64 && Bytes * (tuning.threads + tuning.threads / 8 + 1) > 47 * 1024) tuning.threads /= 2;
  if (Bytes <= 64) {
    const batch_shape batch = batch_for<Its...>(48, RegisterBytes);
    const int fitting = smaller(budget.bytes_per_thread / Bytes, 128), step = batch.run * batch.rows;
    tuning.threads = budget.warps * warp_size;
    tuning.items = fitting >= step ? fitting - fitting % step : fitting;
  }
  tuning.min_blocks = smaller(tuning.min_blocks, RegisterBytes <= 64 ? budget.blocks : 2);
  tuning.prefetch_percent = 18;
  return tuning;
}

/// The shared memory of a `span_chain` whose job has these types.
template <class Entry, class Summary>
consteval shared_use span_use(tile_tuning tuning, int spare_bytes = 0) {
  return {tuning.tile() * sizeof(Entry) + tuning.threads / warp_size * (spare_bytes + 4 * sizeof(Summary))};
}

/// What a lane reads in place of the items after the last.
enum class past_end { nothing, last_item };

/// Calls `read(row, i, items...)` for each of this lane's items in a batch, of which only the first `count` may exist.
template <batch_shape Batch, past_end Past, alignment Aligned = alignment::vector, class Read, class... Its>
__device__ void read_batch(int count, Read read, const Its&... its) {
  // `lane` and `start` are `auto`, or nvcc 12 would choose one operator+ for all of `its`.
  const auto read_rows = [&]<alignment Alignment, bool Whole>(auto lane) {
#pragma unroll
    for (int row = 0; row < Batch.rows; ++row) {
      [&](auto start, const auto&... mine) {
#pragma unroll
        for (int i = 0; i < Batch.run; ++i) {
          if (!Whole && Past == past_end::last_item) {
            read(row, i, (its + smaller(start + i, count - 1))...);
          } else if (Whole || start + i < count) {
            read(row, i, (mine + (row * Batch.row_size() + i))...);
          }
        }
      }(lane * Batch.run + row * Batch.row_size(), gpu::assume<Alignment>(its + lane * Batch.run)...);
    }
    // Unless the three forms end differently, the compiler merges their loads into single ones of chosen addresses.
    asm volatile("// %0" ::"n"(static_cast<int>(Alignment) + (Whole ? 4 : 0)));
  };
  if (count < Batch.size()) return read_rows.template operator()<alignment::unknown, false>(lane_id());
  if constexpr (Batch.run > 1) {
    if ((gpu::is_aligned<Batch.run>(its) && ...)) return read_rows.template operator()<Aligned, true>(lane_id());
  }
  read_rows.template operator()<alignment::unknown, true>(lane_id());
}

/// A warp's part of the current tile.
struct warp_span {
  index first;
  int count;
};

/// A warp's output of an earlier tile, in its registers.
template <int Words>
class held_output {
 public:
  static constexpr int bytes = Words * warp_size * 4;

  __device__ void swap_with(void* room) {
    unsigned* const words = static_cast<unsigned*>(room) + lane_id();
#pragma unroll
    for (int i = 0; i < Words; ++i) {
      const unsigned held = words_[i];
      words_[i] = words[i * warp_size];
      words[i * warp_size] = held;
    }
  }

 private:
  unsigned words_[larger(Words, 1)] = {};
};

/// The tiles of one launch, whose spans each amount to a `Summary`. Their `Job` has:
///
///   `Entry`, `is_sparse`                  what a span keeps for each item at most, and whether it may keep fewer
///   `spare_bytes`                         that it needs in `room` beyond those
///   `walk<Batch>(span, room)`             fills `room`, and returns the summary of a span that has items
///   `while_waiting<Batch>(span, room)`    what is left of that, which may read shared memory only
///   `entries(summary)`                    how many it kept, if sparse
///   `start()`, `join(earlier, later)`     the summary of no items, and of two neighbouring stretches
///   `store(span, room, summary, before)`  writes the span's output
///   `finish(summary)`                     is called by one thread, with the summary of all items
///   `inputs(f)`                           calls `f` with the iterators that are read
template <class Summary>
struct span_chain {
  look_back<Summary> tiles;
  int batches;  ///< In a span.
  int prefetch_bytes;

  /// All threads of the block must call it.
  template <tile_tuning Tuning, batch_shape Batch, class Job>
  __device__ void run(Job& job, index n) const {
    constexpr int warps = Tuning.threads / warp_size, lanes = lanes_for_warps<Tuning.threads>;
    using Entry = uninitialized<typename Job::Entry>;
    constexpr int room_bytes = warp_size * Tuning.items * sizeof(Entry) + Job::spare_bytes;
    __shared__ shared_buffer<warps * room_bytes, Entry> buffer;
    __shared__ uninitialized<Summary> of_warp[2][warps], up_to_warp[2][warps], before_tile;

    const int warp = uniform_warp_id(), lane = lane_id();
    const int span_size = batches * Batch.size(), size = warps * span_size;
    Entry* const room = reinterpret_cast<Entry*>(buffer.bytes + warp * room_bytes);
    const auto span_of = [&](const tile_place& tile) {
      const index first = index{tile.tile()} * size + warp * span_size;
      return warp_span{first, count_from(first, span_size, n)};
    };
    const auto join = [&](const Summary& earlier, const Summary& later) { return job.join(earlier, later); };

    // Waiting for earlier tiles would take half the time of a tile that has little to store. So its output is held in
    // registers, and stored after the next tile's walk, when there is no more to wait for.
    held_output<Job::is_sparse && Tuning.items * sizeof(Entry) >= 64 ? 6 : 0> held;
    tile_queue queue = tiles.queue(n, size);
    unsigned held_tile = queue.count();
    for (int side = 0; queue.has_tile() || held_tile < queue.count();) {
      tile_place tile = queue;
      bool holds = held.bytes > 0;
      if (tile.has_tile()) {
        const warp_span span = span_of(tile);
        const Summary summary = span.count > 0 ? job.template walk<Batch>(span, room) : job.start();
        job.inputs([&](const auto&... its) {
          gpu::prefetch_ahead(span.first - warp * span_size, size, n, prefetch_bytes, its...);
        });
        if (lane == 0) of_warp[side][warp].construct(summary);
        if constexpr (Job::is_sparse) {
          holds = holds && queue.takes_several() && !tiles.closes_group(tile) &&
                  job.entries(summary) * sizeof(Entry) <= held.bytes;
        }
        holds = __syncthreads_and(holds) != 0;
        if (warp == 0) {
          const int valid =
              __popc(__ballot_sync(all_lanes, lane < warps && (lane == 0 || span.first + lane * span_size < n)));
          const Summary up_to = gpu::warp_inclusive_scan<lanes>(
              of_warp[side][smaller(lane_among<lanes>(), valid - 1)].value, join, valid);
          const Summary total = gpu::from_lane(up_to, valid - 1);
          tiles.announce(tile, total);
          if (lane < warps) up_to_warp[side][lane].construct(lane < valid ? up_to : total);
          __syncwarp();
        }
        if (warp == warps - 1) tiles.release(tile);
        if constexpr (requires { job.template while_waiting<Batch>(span, room); }) {
          if (span.count > 0) job.template while_waiting<Batch>(span, room);
        }
      }
      if (held.bytes > 0 && holds) {
        __syncwarp();
        held.swap_with(room);
        tile = {held_tile, queue.count()};
        held_tile = queue.tile();
        side ^= 1;
      }

      if (tile.has_tile()) {
        if (warp == 0) {
          const Summary total = up_to_warp[side][warps - 1].value;
          const Summary before = tiles.before(tile, total, join, {job.start(), true}).value;
          // A selection writes where its count says. A scan writes its own items, the first of which the tile before
          // reads.
          if constexpr (std::is_same_v<Summary, index>) {
            if (tiles.overwrites_input()) tiles.await_readers(tile, before / size);
          } else {
            tiles.await_readers(tile, index{tile.tile()} - 1);
          }
          if (lane == 0) before_tile.construct(before);
          if (lane == 0 && tile.is_last()) job.finish(n > 0 ? join(before, total) : before);
        }
        __syncthreads();
        if (const warp_span span = span_of(tile); span.count > 0) {
          job.store(span, room, of_warp[side][warp].value,
                    warp > 0 ? join(before_tile.value, up_to_warp[side][warp - 1].value) : before_tile.value);
        }
      }
      if (queue.has_tile()) queue.advance();
    }
  }
};

/// Launches `Kernel{members..., chain}` over at most `n` items.
template <class Selector, class Kernel, class Context, class... Members>
IMPEL_LAUNCH_CODE void launch_spans(const char* operation, const Context& context, index n, input_use use,
                                    const Members&... members) {
  using tiles = look_back<typename Kernel::Summary>;
  const launcher<tuned<Context, Selector>> launch(operation, context.options, n, tiles_in::shared_memory);
  const batch_shape batch = Kernel::batch_of(launch.tuning);
  const int batches = static_cast<int>(divide_up(launch.items_for(n, 1), batch.run * batch.rows));
  const index count = divide_up(n, launch.tuning.threads / warp_size * batches * batch.size());
  const control_lease control(context, launch.device, tiles::words_for(count, launch.offsets));
  const index blocks = launch.resident_blocks(count);
  launch(blocks,
         Kernel{members...,
                {tiles(control.view(), launch.offsets, use), batches, count > blocks ? launch.prefetch_bytes() : 0}});
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD
