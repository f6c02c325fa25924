// Merge sort. Each tile is sorted in shared memory, and then passes of merges double the sorted length.
#pragma once

#include <impel/cuda/merge.cuh>
#include <impel/cuda/permute.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

template <class T>
struct stable_sort_selector {
  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture built_for) const {
    return fitted_tile<2 * larger<int>(sizeof(T), sizeof(tile_source))>(built_for, 21);
  }
};

/// The neighbouring sorted runs of `width` items that one pass merges.
template <class It, class Length>
struct runs_of_width {
  It items;
  Length length;
  index width;

  __device__ sorted_pair<It, It> around(index position) const {
    const index n = count_of(length);
    const index first = smaller(position - position % (2 * width), n), middle = smaller(first + width, n);
    return {items + first, middle - first, items + middle, smaller(width, n - middle), first};
  }
};

template <class Items, class Length, class Less>
struct sort_tiles_kernel {
  using T = value_t<Items>;

  Items items;
  Length length;
  T* elsewhere;  ///< Where the sorted tiles go, if not back into `items`.
  Less less;
  int share;

  template <tile_tuning Tuning>
  __device__ void run() {
    __shared__ shared_buffer<(Tuning.tile() + 1) * sizeof(T), T> buffers[2];
    const int thread = static_cast<int>(threadIdx.x), size = Tuning.threads * share;
    const index first = index{blockIdx.x} * size;
    const int count = count_from(first, size, count_of(length));
    if (count == 0) return;

    T* from = gpu::load_tile<Tuning.threads, T>(&buffers[0], items + first, count);
    T* to = reinterpret_cast<T*>(&buffers[1]);
    await_tiles();

    const int start = smaller(thread * share, count), own = smaller(share, count - start);
    insertion_sort(from + start, own);
    __syncthreads();

    for (int threads_per_run = 1; threads_per_run * share < count; threads_per_run *= 2) {
      const int width = threads_per_run * share, base = smaller((thread & -(2 * threads_per_run)) * share, count);
      const int middle = smaller(base + width, count);
      const sorted_pair<T*, T*, int> pair{from + base, middle - base, from + middle, smaller(width, count - middle)};
      auto* const mine = reinterpret_cast<uninitialized<T>*>(to + start);
      if (own > 0) {
        gpu::merge_share(pair, merge_path{}(pair, start - base, less, thread_search{}), own, less,
                         [&](int i, int /*source*/, const T& item) { mine[i].construct(item); });
      }
      __syncthreads();
      T* const merged = to;
      to = from;
      from = merged;
    }

    if constexpr (std::is_same_v<Items, T*>) {
      gpu::store_tile<Tuning.threads>(from, count, (elsewhere ? elsewhere : items) + first);
    } else if (elsewhere) {
      gpu::store_tile<Tuning.threads>(from, count, elsewhere + first);
    } else {
      gpu::store_tile<Tuning.threads>(from, count, items + first);
    }
  }

  __device__ void insertion_sort(T* mine, int own) {
#pragma unroll 1
    for (int i = 1; i < own; ++i) {
      T item = mine[i];
      int hole = i;
#pragma unroll 1
      for (; hole > 0 && less(item, mine[hole - 1]); --hole) mine[hole] = mine[hole - 1];
      mine[hole] = item;
    }
  }
};

template <class Selector, class Context, class Items, class Length, class Less>
void stable_sort(const Context& context, Items items, Length length, Less less) {
  using T = value_t<Items>;
  const index n = bound_of(length);
  if (n <= 1) return;
  const launcher<Selector> launch("sort", context.options, n);
  // One tile if the range fits in it, since a pass costs a launch. Otherwise many, to use the whole device.
  const int share = smaller(
      launch.tuning.items,
      (n <= launch.tuning.tile() ? static_cast<int>(divide_up(n, launch.tuning.threads)) : launch.items_for(n, 7)) | 1);
  const int size = launch.tuning.threads * share;
  const index tiles = divide_up(n, size);
  int passes = 0;
  while (index{1} << passes < tiles) ++passes;

  const auto spare = detail::make_scratch<T>(context, passes > 0 ? n : 0);
  const auto splits = detail::make_scratch<split<index>>(
      context, merge_tiles<merge_path, runs_of_width<T*, Length>, Less>::splits_for(launch, tiles));
  const auto merge_pass = [&]<class From>(From from, auto to, index width) {
    using pairs = runs_of_width<From, Length>;
    gpu::merge_pairs<T, T>(
        launch, merge_tiles<merge_path, pairs, Less>{{from, length, width}, less, splits.data(), size}, tiles, to);
  };

  // The last pass must write to `items`.
  launch(tiles,
         sort_tiles_kernel<Items, Length, Less>{items, length, passes % 2 == 1 ? spare.data() : nullptr, less, share});
  for (index width = size; passes > 0; --passes, width *= 2) {
    if (passes % 2 == 1) {
      merge_pass(spare.data(), items, width);
    } else {
      merge_pass(items, spare.data(), width);
    }
  }
}

struct compare_at {
  template <class Items, class Less>
  IMPEL_HOST_DEVICE bool operator()(Items items, Less& less, index a, index b) const {
    return less(items[a], items[b]);
  }
};

}  // namespace impel::detail::gpu::inline IMPEL_BUILD

template <>
struct impel::steps::stable_sort_step<impel::cuda::backend> {
  template <class Context, class Items, class Length, class Less>
  static void run(const Context& context, Items items, Length length, Less less) {
    if constexpr (sizeof(value_t<Items>) <= 64) {
      gpu::stable_sort<gpu::stable_sort_selector<value_t<Items>>>(context, items, length, less);
    } else {
      gpu::reorder(context, items, length, [&](auto* order) {
        run(context, order, length, detail::bind_front(gpu::compare_at{}, items, less));
      });
    }
  }
};
