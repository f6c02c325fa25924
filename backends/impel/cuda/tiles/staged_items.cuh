// Brings the arrays of a user's kernel to the tile movers and the block sort, which work in shared memory.
#pragma once

#include <impel/core/radix_key.h>
#include <impel/cuda/tiles/block_sort.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

/// The shared memory of a warp in a block of `Threads`; the next warp's follows. All collectives on arrays of one size
/// share it. A sort works on an odd number of items for each thread.
template <int Threads, int Items, int ItemBytes>
__device__ char* staging_room(int warp) {
  using room = shared_buffer<warp_size*(Items | 1) * ItemBytes, char>;
  static_assert(Threads / warp_size * sizeof(room) <= 47 * 1024,
                "impel: the items of a block must fit in about 44 KB of shared memory; use fewer items or threads");
  __shared__ room rooms[Threads / warp_size];
  require_block_of<Threads>();
  return rooms[warp].bytes;
}

/// How many of `count` items fall to this thread, when each of `Threads` takes `Items` neighbours.
template <int Threads, int Items>
__device__ int own_items(int count) {
  return count >= Threads * Items ? Items : clamped(count - rank_among<Threads>() * Items, 0, Items);
}

template <class T, int Items>
concept moves_in_vectors = std::is_trivially_copyable_v<T> && Items * sizeof(T) % vector_bytes == 0;

/// A thread's `Count` vectors of a tile. Shares that are an even number of vectors apart start in the same banks, so
/// each lane goes through its vectors in an order of its own.
template <int Count>
struct twisted_vectors {
  static constexpr int period = smaller(Count & -Count, 8);

  uint4 vectors[Count];
  const int twist = lane_id() * period / 8 % period;

  /// The place in the share of `vectors[i]`.
  __device__ int place_of(int i) const { return i ^ twist; }

  /// Changes between this lane's order and that of the share.
  __device__ void reorder() {
#pragma unroll
    for (int bit = 1; bit < period; bit *= 2) {
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        if ((i & bit) != 0) continue;
        const uint4 low = vectors[i], high = vectors[i | bit];
        vectors[i] = (twist & bit) != 0 ? high : low;
        vectors[i | bit] = (twist & bit) != 0 ? low : high;
      }
    }
  }
};

/// Copies the first `own` items from shared memory at any alignment.
template <class T, int Items>
__device__ void read_share(const T* share, T (&items)[Items], int own) {
  if constexpr (moves_in_vectors<T, Items>) {
    if (own == Items) {
      const auto shift = static_cast<int>(__cvta_generic_to_shared(share) % vector_bytes);
      twisted_vectors<sizeof(items) / vector_bytes> mine;
#pragma unroll
      for (int i = 0; i < int{sizeof(items) / vector_bytes}; ++i)
        mine.vectors[i] = read_shifted(reinterpret_cast<const char*>(share) + mine.place_of(i) * vector_bytes, shift);
      mine.reorder();
      memcpy(static_cast<void*>(items), mine.vectors, sizeof(items));
      return;
    }
  }
#pragma unroll
  for (int i = 0; i < Items; ++i) {
    if (i < own) items[i] = share[i];
  }
}

/// Copies the first `own` items, and perhaps the rest, to this thread's share of an aligned tile.
template <class T, int Items>
__device__ void write_share(T* share, const T (&items)[Items], int own) {
  if constexpr (moves_in_vectors<T, Items>) {
    twisted_vectors<sizeof(items) / vector_bytes> mine;
    memcpy(mine.vectors, static_cast<const void*>(items), sizeof(items));
    mine.reorder();
#pragma unroll
    for (int i = 0; i < int{sizeof(items) / vector_bytes}; ++i)
      reinterpret_cast<uint4*>(share)[mine.place_of(i)] = mine.vectors[i];
  } else {
#pragma unroll
    for (int i = 0; i < Items; ++i) {
      if (i < own) ::new (static_cast<void*>(share + i)) T(items[i]);
    }
  }
}

/// Sorts the first `count` items of a `Group`: a warp, or the whole block of `Threads`.
template <int Threads, int Group, class T, int Items, class Less>
__device__ void sort_arrays(T (&items)[Items], Less& less, int count) {
  const auto wait_for_group = [] { Group == warp_size ? __syncwarp() : __syncthreads(); };
  auto* const tile =
      reinterpret_cast<cell<T>*>(staging_room<Threads, Items, sizeof(T)>(Group == warp_size ? warp_id() : 0));
  T* const share = &tile[rank_among<Group>() * Items].value;
  const int own = own_items<Group, Items>(count);
  wait_for_group();
  gpu::write_share(share, items, own);
  wait_for_group();
  gpu::sort_in_block<tile_tuning{Group, Items | 1}>(tile, smaller(count, Group * Items), Items, less);
  wait_for_group();
  gpu::read_share(share, items, own);
  wait_for_group();
}

template <int Threads, int Group, class Key, int Items, class Less>
__device__ void sort_keys(Key (&keys)[Items], Less less, int count) {
  const auto held_less = detail::lower<space::device>(detail::as_callable(less));
  const auto goes_first = [&](Key& a, Key& b) { return detail::sorts_before<Key>(held_less, a, b); };
  gpu::sort_arrays<Threads, Group>(keys, goes_first, count);
}

template <class Key, class Value>
struct keyed_value {
  Key key;
  Value value;
};

template <int Threads, int Group, class Key, class Value, int Items, class Less>
__device__ void sort_keys_with_values(Key (&keys)[Items], Value (&values)[Items], Less less, int count) {
  using Pair = keyed_value<Key, Value>;
  const auto held_less = detail::lower<space::device>(detail::as_callable(less));
  const auto goes_first = [&](Pair& a, Pair& b) { return detail::sorts_before<Key>(held_less, a.key, b.key); };
  [&]<int... Places>(std::integer_sequence<int, Places...> /*all*/) {
    Pair pairs[Items] = {{keys[Places], values[Places]}...};
    gpu::sort_arrays<Threads, Group>(pairs, goes_first, count);
    ((keys[Places] = pairs[Places].key, values[Places] = pairs[Places].value), ...);
  }(std::make_integer_sequence<int, Items>{});
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD
