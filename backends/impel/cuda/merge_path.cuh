// Cuts the merge of two sorted ranges into equal shares, for tiles and then for threads, and merges a thread's share.
#pragma once

#include <impel/cuda/launch.cuh>
#include <impel/cuda/tile.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

/// How many items of each range come before some point of their merge.
template <class Offset>
struct split {
  Offset a, b;
};

/// Two sorted ranges, whose merge starts at position `first` of the output.
template <class A, class B, class Offset = index>
struct sorted_pair {
  A a;
  Offset a_length;
  B b;
  Offset b_length;
  Offset first = 0;

  __device__ Offset length() const { return a_length + b_length; }

  /// The pair that an output position belongs to. A pass of a merge sort has many.
  __device__ sorted_pair around(index /*position*/) const { return *this; }
};

/// Finds the first position for which `holds` is false, in one thread.
struct thread_search {
  template <class Offset, class Holds>
  __device__ Offset operator()(Offset low, Offset high, Holds holds) const {
    return detail::first_where<Offset>(low, high, [&](Offset i) { return !holds(i); });
  }
};

/// The same with a whole warp, which needs a fifth of the trips to memory.
struct warp_search {
  template <class Holds>
  __device__ index operator()(index low, index high, Holds holds) const {
    while (low < high) {
      const index step = divide_up(high - low, warp_size), probe = low + (lane_id() + 1) * step - 1;
      low += step * __popc(__ballot_sync(all_lanes, probe < high && holds(probe)));
      high = smaller(high, low + step - 1);
    }
    return low;
  }
};

/// Splits a merge after `taken` items. Ties go to `a`.
struct merge_path {
  template <class A, class B, class Offset, class Less, class Search>
  __device__ split<Offset> operator()(const sorted_pair<A, B, Offset>& pair, Offset taken, Less& less,
                                      Search search) const {
    const Offset from_a = search(larger<Offset>(taken - pair.b_length, 0), smaller(taken, pair.a_length),
                                 [&](Offset i) { return !less(pair.b[taken - 1 - i], pair.a[i]); });
    return {from_a, taken - from_a};
  }
};

/// Finds where each tile starts. For a long range that is faster than each block searching for itself.
template <class Path, class Pairs, class Less>
struct split_kernel {
  Pairs pairs;
  Less less;
  split<index>* splits;
  index tiles;
  int tile_size;

  template <tile_tuning Tuning>
  __device__ void run() {
    const index tile = index{blockIdx.x} * Tuning.threads + threadIdx.x;
    if (tile >= tiles) return;
    const auto pair = pairs.around(tile * tile_size);
    splits[tile] = Path{}(pair, smaller(tile * tile_size - pair.first, pair.length()), less, thread_search{});
  }
};

/// Where the tiles of a merge start and end, and how to load one.
template <class Path, class Pairs, class Less>
struct merge_tiles {
  Pairs pairs;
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
      launch(divide_up(tiles, launch.tuning.threads),
             split_kernel<Path, Pairs, Less>{pairs, less, splits, tiles, size});
  }

  /// Copies a tile's part of both ranges into `room`. All threads of the block must call it.
  template <int Threads, class A, class B>
  __device__ sorted_pair<A*, B*, int> load(void* room, index tile) {
    const auto pair = pairs.around(tile * size);
    __shared__ split<index> bounds[2];
    for (int side = warp_id(); side < 2; side += Threads / warp_size) {
      const index taken = (tile + side) * size - pair.first;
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
    A* const a = gpu::load_tile<Threads, A>(room, pair.a + begin.a, a_count);
    B* const b = gpu::load_tile<Threads, B>(a + a_count, pair.b + begin.b, count - a_count);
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

/// Merges `count` items from `at` on, calling `emit(i, source, item)` for the i-th. The ranges are in shared memory,
/// with room to read one item past each.
template <class A, class B, class Less, class Emit>
__device__ void merge_share(const sorted_pair<A*, B*, int>& pair, split<int> at, int count, Less& less, Emit emit) {
  A next_a = pair.a[at.a];
  B next_b = pair.b[at.b];
#pragma unroll(sizeof(A) <= 16 ? 2 : 1)
  for (int i = 0; i < count; ++i) {
    const bool take_b = at.a >= pair.a_length || (at.b < pair.b_length && less(next_b, next_a));
    if constexpr (std::is_same_v<A, B>) {  // One load serves both sides, so the warp stays together.
      emit(i, take_b ? pair.a_length + at.b : at.a, take_b ? next_b : next_a);
      at.a += take_b ? 0 : 1;
      at.b += take_b ? 1 : 0;
      const A loaded = *(take_b ? pair.b + at.b : pair.a + at.a);
      next_a = take_b ? next_a : loaded;
      next_b = take_b ? loaded : next_b;
    } else if (take_b) {
      emit(i, pair.a_length + at.b, next_b);
      next_b = pair.b[++at.b];
    } else {
      emit(i, at.a, next_a);
      next_a = pair.a[++at.a];
    }
  }
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD
