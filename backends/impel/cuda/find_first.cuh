// Finds the first true flag in one launch. Blocks draw tiles from the front of the range, until one has found a match.
#pragma once

#include <impel/cuda/runtime/launch.cuh>
#include <impel/cuda/tiles/grid_fold.cuh>
#include <impel/cuda/tiles/streams.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

template <class Flags>
struct find_first_selector {
  using tuning = cuda::find_tuning;
  static constexpr int items_multiple = vector_items<Flags>;

  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture /*unused*/) const {
    return {.threads = 256, .items = clamped(4 * vector_items<Flags>, 4, 32), .min_blocks = 4};
  }

  template <tile_tuning Tuning>
  static consteval shared_use admit() {
    return {};
  }
};

template <class Flags, class Length, class Sink>
struct find_first_kernel {
  Flags flags;
  Length length;
  Sink sink;
  grid_fold<index> matches;
  unsigned* tickets;

  /// Set in the tickets by a block that has found a match. The tiles before it have all been drawn by then.
  static constexpr unsigned stop = 1U << 31;

  template <tile_tuning Tuning>
  __device__ void run() {
    constexpr int run = vector_items<Flags>, size = Tuning.tile();
    __shared__ unsigned next_tile[2];
    const index n = count_of(length);
    // The first tile ends where vectors start.
    const int shortened = (run - gpu::items_before_vector(flags) % run) % run;
    const bool draws = threadIdx.x == 0 && index{gridDim.x} * size - shortened < n;

    index match = n;
    for (unsigned tile = blockIdx.x, round = 0; tile < stop; tile = next_tile[round++ % 2]) {
      const index start = index{tile} * size - shortened, first = larger<index>(start, 0);
      if (start >= n) break;
      const int count = count_from(first, static_cast<int>(start + size - first), n);
      const unsigned ticket = draws ? atomicAdd(tickets, 1) : stop;
      const Flags mine = flags + first;

      int found = size;
      if (count < size) {
#pragma unroll 4
        for (int i = static_cast<int>(threadIdx.x); i < count; i += Tuning.threads)
          found = mine[i] ? smaller(found, i) : found;
      } else if (run > 1 && gpu::is_aligned<run>(mine)) {
        found = search_tile<Tuning, run, (run > 1 ? alignment::vector : alignment::unknown)>(mine);
      } else {
        found = search_tile<Tuning, 1, alignment::unknown>(mine);
      }
      if (threadIdx.x == 0) next_tile[round % 2] = ticket + gridDim.x;
      if (__syncthreads_or(found < size) != 0) {
        if (draws) atomicOr(tickets, stop);
        minimum<> earlier;
        match = first + gpu::block_reduce<Tuning.threads>(found, earlier, Tuning.threads);
        break;
      }
    }
    if (draws) fence_acquire_release();  // So that every draw comes before the tickets are set back.
    minimum<> earlier;
    const unsigned turn = matches.template arrive<Tuning.threads>(gridDim.x);
    if (matches.template fold<Tuning.threads>(match, earlier, gridDim.x, turn)) {
      sink(match);
      if (draws) fence_acquire_release();
      if (draws) atomicExch(tickets, 0);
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
  const launcher<tuned<Context, Selector>> launch("find", context.options, n);
  // No more blocks than can run at once: a late one would hold up the front of the range.
  const index blocks = launch.resident_blocks(divide_up(n, launch.tuning.tile()));
  const control_lease control(context, launch.device, grid_fold<index>::words_for(blocks));
  launch(blocks, find_first_kernel<Flags, Length, Sink>{flags, length, sink, grid_fold<index>(control.view()),
                                                        &control.view().counters->tickets});
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD

template <>
struct impel::steps::find_first_step<impel::cuda::backend> {
  template <class Context, class Flags, class Length, class Sink>
  static void run(const Context& context, Flags flags, Length length, Sink sink) {
    gpu::find_first<gpu::find_first_selector<Flags>>(context, flags, length, sink);
  }
};
