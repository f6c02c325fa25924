// The tiles of a merge or a set operation: where each starts, how it is loaded, and how its output is stored.
#pragma once

#include <impel/cuda/merge_path.cuh>
#include <impel/cuda/tile.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

/// Finds where each tile starts. For a long range that is faster than each block searching for itself.
template <class Path, class A, class B, class Less>
struct split_kernel {
  sorted_pair<A, B> pair;
  Less less;
  split<index>* splits;
  index tiles;
  int tile_size;

  template <tile_tuning Tuning>
  __device__ void run() {
    const index tile = index{blockIdx.x} * Tuning.threads + threadIdx.x;
    if (tile >= tiles) return;
    splits[tile] = Path{}(pair, smaller(tile * tile_size, pair.length()), less, thread_search{});
  }
};

/// Where the tiles of a merge start and end, and how to load one.
template <class Path, class A, class B, class Less>
struct merge_tiles {
  sorted_pair<A, B> pair;
  Less less;
  split<index>* splits;  ///< Null if blocks search for themselves.
  int size;

  /// How many splits to find ahead of the kernel.
  template <class Launcher>
  static index splits_for(const Launcher& launch, index tiles) {
    return tiles > 8 * launch.device.multiprocessors ? tiles : 0;
  }

  template <class Launcher>
  void prepare(const Launcher& launch, index tiles) const {
    if (splits)
      launch(divide_up(tiles, launch.tuning.threads), split_kernel<Path, A, B, Less>{pair, less, splits, tiles, size});
  }

  /// Copies a tile's part of both ranges into `room`. All threads of the block must call it.
  template <int Threads>
  __device__ sorted_pair<value_t<A>*, value_t<B>*, int> load(void* room, index tile) {
    __shared__ split<index> bounds[2];
    for (int side = warp_id(); side < 2; side += Threads / warp_size) {
      const index taken = (tile + side) * size;
      split<index> bound{pair.a_length, pair.b_length};
      if (taken < pair.length()) bound = splits ? splits[tile + side] : Path{}(pair, taken, less, warp_search{});
      if (lane_id() == 0) bounds[side] = bound;
    }
    __syncthreads();

    // Unsorted input, as with NaNs, can make the bounds cross. They are held to the tile, so that no access strays.
    const split<index> begin = bounds[0], end = bounds[1];
    const int count = static_cast<int>(end.a + end.b - begin.a - begin.b);
    const auto a_count =
        static_cast<int>(clamped<index>(end.a - begin.a, larger<index>(count - (pair.b_length - begin.b), 0), count));
    auto* const a = gpu::load_tile<Threads, value_t<A>>(room, pair.a + begin.a, a_count);
    auto* const b = gpu::load_tile<Threads, value_t<B>>(a + a_count, pair.b + begin.b, count - a_count);
    await_tiles();
    return {a, a_count, b, count - a_count};
  }
};

/// Names an item of a tile: its place in `a`, or `a_length` plus its place in `b`.
using tile_source = unsigned short;

/// Assigns the items that `sources` name to `out`. All threads of the block must call it.
template <int Threads, class A, class B, class Out>
__device__ void store_sources(const sorted_pair<A*, B*, int>& tile, const tile_source* sources, int count, Out out) {
#pragma unroll 4
  for (int i = static_cast<int>(threadIdx.x); i < count; i += Threads) {
    const int source = sources[i];
    if constexpr (std::is_same_v<A, B>) {
      detail::assign_on_device(out[i], *(source < tile.a_length ? tile.a + source : tile.b + (source - tile.a_length)));
    } else if (source < tile.a_length) {
      detail::assign_on_device(out[i], tile.a[source]);
    } else {
      detail::assign_on_device(out[i], tile.b[source - tile.a_length]);
    }
  }
}

template <class A, class B>
inline constexpr int larger_item = sizeof(A) > sizeof(B) ? sizeof(A) : sizeof(B);

template <class A, class B>
struct merge_selector {
  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture built_for) const {
    return fitted_tile<larger_item<A, B> + sizeof(tile_source)>(built_for, 29);
  }
};

}  // namespace impel::detail::gpu::inline IMPEL_BUILD
