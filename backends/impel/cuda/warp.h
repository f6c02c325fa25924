// Collectives over a warp, for your own kernels. All 32 threads must call each one, with the same `count` or `valid`.
// Items may have any type that can be copied byte by byte. `op` must be associative, but need not commute.
//
// `Threads` is the size of the one-dimensional block. Where a lane passes an array, lane `l` holds the items from `l *
// Items` on. Those from `count` on are not read, written or shown to a functor.
#pragma once

#ifndef __CUDACC__
#error "impel/cuda/warp.h and impel/cuda/block.h hold device code, so nvcc must compile this file"
#endif

#include <impel/cuda/tiles/staged_items.cuh>

namespace impel::cuda {

// The library's kernels call these five too, so they are defined with those.

/// Returns the `item` of another lane.
///     __device__ T from_lane(const T& item, int lane);
using detail::gpu::from_lane;

/// Gives each of the first `valid` lanes of each group of `Lanes` the fold, in order, of `init` and the earlier items.
///     template <int Lanes = warp_size>
///     __device__ T warp_exclusive_scan(const T& item, const T& init, Op&& op = plus<>{}, int valid = Lanes);
using detail::gpu::warp_exclusive_scan;

/// Gives each of the first `valid` lanes of each group of `Lanes` the fold, in order, of the items up to its own.
///     template <int Lanes = warp_size>
///     __device__ T warp_inclusive_scan(T item, Op&& op = plus<>{}, int valid = Lanes);
using detail::gpu::warp_inclusive_scan;

/// Gives the first lane of each group of `Lanes`, a power of two, the fold, in order, of its first `valid` items.
///     template <int Lanes = warp_size>
///     __device__ T warp_reduce(T item, Op&& op = plus<>{}, int valid = Lanes);
using detail::gpu::warp_reduce;

/// The number of threads in a warp.
///     inline constexpr int warp_size = 32;
using detail::gpu::warp_size;

/// Reads `count` items, or as many as the warp holds, converted to `T`.
template <int Threads, class It, class T, int Items>
__device__ void warp_load(It from, T (&items)[Items], int count = warp_size * Items) {
  using namespace detail::gpu;
  const auto source = detail::lower<space::device>(from);
  if constexpr (copies_as_bytes<std::remove_const_t<decltype(source)>, T>) {
    // A single vector's worth is read well as it is, and an asynchronous copy reads global memory only.
    if (sizeof(items) <= vector_bytes || __isGlobal(source) == 0) {
      const int own = own_items<warp_size, Items>(count);
#pragma unroll
      for (int i = 0; i < Items; ++i) {
        if (i < own) items[i] = source[lane_id() * Items + i];
      }
      return;
    }
  }
  const T* const tile = detail::gpu::load_tile<warp_size, T>(staging_room<Threads, Items, sizeof(T)>(warp_id()), source,
                                                             clamped(count, 0, warp_size * Items));
  await_own_copies();
  __syncwarp();
  detail::gpu::read_share(tile + lane_id() * Items, items, own_items<warp_size, Items>(count));
  __syncwarp();
}

/// Writes `count` items, or as many as the warp holds.
template <int Threads, class It, class T, int Items>
__device__ void warp_store(It to, const T (&items)[Items], int count = warp_size * Items) {
  using namespace detail::gpu;
  auto* const tile = reinterpret_cast<T*>(staging_room<Threads, Items, sizeof(T)>(warp_id()));
  detail::gpu::write_share(tile + lane_id() * Items, items, own_items<warp_size, Items>(count));
  __syncwarp();
  detail::gpu::store_tile<warp_size>(tile, clamped(count, 0, warp_size * Items), detail::lower<space::device>(to));
  __syncwarp();
}

/// Puts the warp's first `count` keys in the order that `impel::stable_sort` would.
template <int Threads, class Key, int Items, class Less = less<>>
__device__ void warp_sort(Key (&keys)[Items], Less less = {}, int count = warp_size * Items) {
  detail::gpu::sort_keys<Threads, warp_size>(keys, less, count);
}

/// `warp_sort` that moves each value along with its key.
template <int Threads, class Key, class Value, int Items, class Less = less<>>
__device__ void warp_sort_by_key(Key (&keys)[Items], Value (&values)[Items], Less less = {},
                                 int count = warp_size * Items) {
  detail::gpu::sort_keys_with_values<Threads, warp_size>(keys, values, less, count);
}

}  // namespace impel::cuda
