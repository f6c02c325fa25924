// Between two levels of the sample sort, a block turns a bucket of one into a segment of the next, and cuts it into
// tiles.
#pragma once

#include <impel/cuda/merge/path.cuh>
#include <impel/cuda/sample_sort/layout.cuh>
#include <impel/cuda/tiles/block_sums.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

template <class T, class Length, class Less>
struct retile_kernel {
  sort_length<Length> length;
  Less less;
  sorted_sample<T> sample;
  const order_report* report;
  sort_level done, next;
  int next_tiles;
  bool next_writes_items;

  template <tile_tuning Tuning>
  __device__ void run() {
    await_previous_kernel();
    if (report->steps() != steps_seen::both) return;
    const int thread = static_cast<int>(threadIdx.x), way = static_cast<int>(blockIdx.x % done.ways);
    const segment parent = done.segment_at(blockIdx.x / done.ways, length.count());
    bucket_runs runs = done.table.runs_of(parent, way);
    if (parent.ways == 0) runs.tiles = 0;  // It is in its final place, and its buckets are empty.
    const int share = (runs.tiles + Tuning.threads - 1) / Tuning.threads;
    const int first_run = smaller(thread * share, runs.tiles), end_run = smaller(first_run + share, runs.tiles);

    index own = 0, earlier = 0;
#pragma unroll 8
    for (int tile = first_run; tile < end_run; ++tile) {
      const run_table::run run = done.table.run_in(runs, tile);
      own += run.length;
      earlier += run.start;
    }
    __shared__ segment child;
    const block_sums sums = gpu::sum_over_block<Tuning.threads, index>(own, earlier);
    if (warp_id() == 0) describe(child, sums.other_total, sums.total, parent, way);
    __syncthreads();

    // No run is longer than a tile, so at most one tile starts in each.
    const int size = next.table.tile_size;
    index passed = sums.before, tile = divide_up(passed, size);
#pragma unroll 4
    for (int run = first_run; run < end_run; ++run) {
      const index after = passed + done.table.run_in(runs, run).length;
      if (tile * size < after) {
        next.tiles[child.first_tile + tile++] = {child,
                                                 {runs.start + index{run} * done.table.row_length,
                                                  runs.tile_first + index{run} * size, passed, runs.tiles - run}};
      }
      passed = after;
    }
    const index end = parent.ways == 0 ? parent.first + parent.size : child.first + child.size;
    const int end_tile = blockIdx.x + 1 == gridDim.x ? next_tiles : first_tile_of(blockIdx.x + 1, end);
    for (int unused = child.first_tile + child.tiles + thread; unused < end_tile; unused += Tuning.threads)
      next.tiles[unused].whole = {};
  }

  /// Leaves room for each earlier segment to end in a tile that is not full.
  __device__ int first_tile_of(unsigned number, index first) const {
    return static_cast<int>(first / next.table.tile_size + number);
  }

  /// Fills in the segment of `size` items at `offset` in `parent`. The whole warp must call it.
  __device__ void describe(segment& child, index offset, index size, const segment& parent, int way) {
    // Items equal to its first splitter are all here, unless they have buckets of their own. So their samples belong
    // here.
    index first_rank = parent.rank_of(way);
    if (way > 0 && parent.ways > 0) {
      T& splitter = sample[first_rank];
      const index low = parent.rank_of(way - 1);
      if (way == 1 || less(sample[low], splitter))
        first_rank = warp_search{}(low, first_rank, [&](index rank) { return less(sample[rank], splitter); });
    }
    if (lane_id() > 0) return;
    child.first = parent.first + offset + (parent.ways == 0 && way > 0 ? parent.size : 0);
    child.size = size;
    child.tiles = next.table.tiles_for(child.size);
    child.first_tile = first_tile_of(blockIdx.x, child.first);
    child.ways = next.bucket_size > 0
                     ? static_cast<int>(smaller<index>(divide_up(child.size, next.bucket_size), next.ways))
                     : next.ways;
    if (child.size == 0 || (next_writes_items && !next.must_sort(child.first, child.size))) child.ways = 0;
    child.first_rank = first_rank;
    child.rank_step = ((parent.rank_of(way + 1) - first_rank) << segment::fraction_bits) / larger(child.ways, 1);
    next.segments[blockIdx.x] = child;
  }
};

}  // namespace impel::detail::gpu::inline IMPEL_BUILD
