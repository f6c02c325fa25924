// The last phase of the sample sort: a block gathers a bucket, sorts it in shared memory and writes it to its place.
// For a range that fits in one block, this is the only phase.
#pragma once

#include <impel/cuda/merge/path.cuh>
#include <impel/cuda/sample_sort/gather.cuh>
#include <impel/cuda/tiles/block_sort.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

template <class Items, class Length, class Less>
struct finish_kernel {
  using T = value_t<Items>;

  item_array<Items> items;
  sort_length<Length> length;
  Less less;
  int least_share = 3;
  const order_report* report = nullptr;  ///< Null, like the rest, if the whole range is one bucket.
  item_array<T*> divided = {};
  sort_level level = {};

  IMPEL_LAUNCH_CODE static std::size_t shared_bytes(tile_tuning tuning) {
    return tuning.tile() * sizeof(T) + vector_bytes;
  }

  /// It is kept in shared memory, since the sort needs the registers.
  struct bucket_state {
    index first, size;
    bucket_runs runs, runs_left;
    bool needs_sorting;
    steps_seen steps;
  };

  template <tile_tuning Tuning>
  __device__ void run() {
    constexpr int capacity = Tuning.tile();
    __shared__ bucket_state bucket;
    cell<T>* const tile = gpu::shared_cells<T>();
    await_previous_kernel();
    if (warp_id() == 0) find(bucket);
    __syncthreads();
    if (bucket.steps == steps_seen::down) reverse<Tuning.threads>();
    if (bucket.steps != steps_seen::both) return;

    // Nearly every bucket is one piece. The pieces of a larger one are merged back into its runs, and gathered again.
    for (index sorted = capacity;; sorted *= 2) {
      for (index first = 0; first == 0 || first < bucket.size; first += capacity) {
        if (first > 0) __syncthreads();
        load_piece<Tuning>(bucket, first, tile);
        const int count = count_from(first, capacity, bucket.size);
        if (sorted == capacity && bucket.needs_sorting) gpu::sort_in_block<Tuning>(tile, count, least_share, less);
        __syncthreads();
        (items + (bucket.first + first)).template store<Tuning.threads>(tile, count);
      }
      if (sorted >= bucket.size || !bucket.needs_sorting) return;
      merge_into_runs<Tuning>(bucket, sorted, tile);
    }
  }

  /// A block without a bucket gets no steps. One whole warp must call it.
  __device__ void find(bucket_state& bucket) const {
    bucket_state found{0, length.count(), {}, {}, true, report ? report->steps() : steps_seen::both};
    if (report && found.steps == steps_seen::both) {
      const segment whole = level.segment_at(blockIdx.x / level.ways, found.size);
      const auto way = static_cast<int>(blockIdx.x % level.ways);
      found.runs = level.table.runs_of(whole, way);
      if (way >= whole.ways) found.steps = steps_seen::none;
    }
    if (lane_id() == 0) bucket = found;
  }

  /// With the first piece it learns the bucket's place and size. A barrier comes last.
  template <tile_tuning Tuning>
  __device__ void load_piece(bucket_state& bucket, index first, cell<T>* tile) const {
    if (!report) return items.template load<Tuning.threads>(tile, static_cast<int>(bucket.size));
    const run_start first_entry = *bucket.runs.start;
    bucket_walk<Tuning, T> walk(level.table, first == 0 ? bucket.runs : bucket.runs_left);
    walk.gather(divided, first, Tuning.tile(), tile);
    if (threadIdx.x == 0) bucket.runs_left = walk.runs_left();
    if (first == 0) {
      walk.skip_to_end();
      if (threadIdx.x == 0) {
        bucket.first = bucket.runs.tile_first + walk.items_in_earlier_buckets();
        bucket.size = walk.runs_left().passed;
        bucket.needs_sorting = (first_entry & all_equal_bit) == 0 && level.must_sort(bucket.first, bucket.size);
      }
    }
    __syncthreads();
  }

  /// Merges neighbouring stretches of `sorted` items.
  template <tile_tuning Tuning>
  __device__ void merge_into_runs(const bucket_state& bucket, index sorted, cell<T>* tile) {
    bucket_walk<Tuning, T> walk(level.table, bucket.runs);
    const int start = static_cast<int>(threadIdx.x) * Tuning.items;
    __syncthreads();
    for (index first = 0, pair = 0; first < bucket.size; first += Tuning.tile()) {
      if (first == pair + 2 * sorted) pair = first;
      const item_array<Items> from = items + (bucket.first + pair);
      const index end = smaller(2 * sorted, bucket.size - pair), middle = smaller(sorted, end);
      const auto copies_less = [&](T a, T b) { return static_cast<bool>(less(a, b)); };
      gpu::merge_share(
          0, middle, end, first - pair + start, Tuning.items,
          [&](index i, index j) { return copies_less(from[i], from[j]); },
          [&](int i, index source) { tile[start + i].set(from[source]); });
      walk.scatter(tile, first, Tuning.tile(), divided);
    }
  }

  /// All blocks share this.
  template <int Threads>
  __device__ void reverse() const {
    const index n = length.count();
#pragma unroll 1
    for (index i = index{blockIdx.x} * Threads + threadIdx.x; i < n / 2; i += index{gridDim.x} * Threads) {
      const T front = items[i];
      items.set(i, items[n - 1 - i]);
      items.set(n - 1 - i, front);
    }
  }
};

}  // namespace impel::detail::gpu::inline IMPEL_BUILD
