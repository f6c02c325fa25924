// Finds the first true flag in one launch. The grid sweeps the range from the front, and stops once it is past a match.
#pragma once

#include <impel/cuda/control_block.cuh>
#include <impel/cuda/launch.cuh>
#include <impel/cuda/streams.cuh>
#include <impel/cuda/warp.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

template <class Flags>
struct find_first_selector {
  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture /*unused*/) const {
    return {.threads = 256, .items = clamped(4 * vector_items<Flags>, 4, 32), .min_blocks = 4};
  }
};

template <class Flags, class Length, class Sink>
struct find_first_kernel {
  Flags flags;
  Length length;
  Sink sink;
  zeroed_counters* counters;

  template <tile_tuning Tuning>
  __device__ void run() {
    constexpr int run = vector_items<Flags>, tile = Tuning.tile();
    const index n = count_of(length);
    // The best position so far is kept inverted, so that zero means none and the greatest is the first.
    status_word* best = &counters->best_position;
    // The first tile ends where vectors start.
    const int shortened = (run - gpu::items_before_vector(flags) % run) % run;

    bool past_match = false;
    for (index start = index{blockIdx.x} * tile - shortened; start < n && !past_match;
         start += index{gridDim.x} * tile) {
      const index first = larger<index>(start, 0);
      const int count = count_from(first, static_cast<int>(start + tile - first), n);
      const status_word known = threadIdx.x == 0 ? ~load_relaxed(best) : ~status_word{0};
      const Flags mine = flags + first;

      int found = tile;
      if (count < tile) {
#pragma unroll 4
        for (int i = static_cast<int>(threadIdx.x); i < count; i += Tuning.threads)
          found = mine[i] ? smaller(found, i) : found;
      } else if (run > 1 && gpu::is_aligned<run>(mine)) {
        found = search_tile<Tuning, run, (run > 1 ? alignment::vector : alignment::unknown)>(mine);
      } else {
        found = search_tile<Tuning, 1, alignment::unknown>(mine);
      }
      if (__any_sync(all_lanes, found < tile) != 0) {
        minimum<> earlier;
        found = gpu::warp_reduce(found, earlier);
        if (lane_id() == 0) atomicMax(best, ~static_cast<status_word>(first + found));
      }
      const index next = start + index{gridDim.x} * tile;
      past_match = __syncthreads_or(found < tile || known < static_cast<status_word>(next)) != 0;
    }
    if (is_last_to_finish(counters) && threadIdx.x == 0) {
      sink(static_cast<index>(smaller(~atomicExch(best, 0), static_cast<status_word>(n))));
    }
  }

  /// The first of this thread's true flags in a whole tile, or the tile's size.
  template <tile_tuning Tuning, int Run, alignment Alignment>
  __device__ static int search_tile(Flags tile) {
    int found = Tuning.tile();
#pragma unroll
    for (int row = Tuning.items / Run - 1; row >= 0; --row) {
      const int start = (row * Tuning.threads + static_cast<int>(threadIdx.x)) * Run;
      const auto mine = gpu::assume<Alignment>(tile + start);
#pragma unroll
      for (int i = Run - 1; i >= 0; --i) found = mine[i] ? start + i : found;
    }
    return found;
  }
};

template <class Selector, class Context, class Flags, class Length, class Sink>
void find_first(const Context& context, Flags flags, Length length, Sink sink) {
  const index n = bound_of(length);
  const launcher<Selector> launch("find", context.options, n);
  const control_lease control(context, launch.device, 0);
  // No more blocks than can run at once: a late one would hold up the front of the range.
  launch(launch.resident_blocks(divide_up(n, launch.tuning.tile())),
         find_first_kernel<Flags, Length, Sink>{flags, length, sink, control.view().counters});
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD

template <>
struct impel::steps::find_first_step<impel::cuda::backend> {
  template <class Context, class Flags, class Length, class Sink>
  static void run(const Context& context, Flags flags, Length length, Sink sink) {
    gpu::find_first<gpu::find_first_selector<Flags>>(context, flags, length, sink);
  }
};
