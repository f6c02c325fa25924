// Merges along the merge path: every tile, and every thread in it, gets an equal share of the output.
#pragma once

#include <impel/cuda/merge_path.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

template <class A, class B>
inline constexpr int larger_item = sizeof(A) > sizeof(B) ? sizeof(A) : sizeof(B);

template <class A, class B>
struct merge_selector {
  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture built_for) const {
    return fitted_tile<larger_item<A, B> + sizeof(tile_source)>(built_for, 29);
  }
};

template <class A, class B, class Pairs, class Out, class Less>
struct merge_kernel {
  merge_tiles<merge_path, Pairs, Less> tiles;
  Out out;

  template <tile_tuning Tuning>
  __device__ void run() {
    __shared__ shared_buffer<(Tuning.tile() + 1) * larger_item<A, B>, A, B> buffer;
    __shared__ tile_source sources[Tuning.tile()];
    const auto tile = tiles.template load<Tuning.threads, A, B>(&buffer, blockIdx.x);

    const int items = tiles.size / Tuning.threads,
              first = smaller(static_cast<int>(threadIdx.x) * items, tile.length());
    gpu::merge_share(
        tile, merge_path{}(tile, first, tiles.less, thread_search{}), smaller(items, tile.length() - first), tiles.less,
        [&](int i, int source, const auto& /*item*/) { sources[first + i] = static_cast<tile_source>(source); });
    __syncthreads();
    gpu::store_sources<Tuning.threads>(tile, sources, tile.length(), out + index{blockIdx.x} * tiles.size);
  }
};

/// Merges each of `pairs`, whose items are an `A` and a `B`. A tile must not span two pairs.
template <class A, class B, class Launcher, class Pairs, class Out, class Less>
void merge_pairs(const Launcher& launch, const merge_tiles<merge_path, Pairs, Less>& tiles, index count, Out out) {
  tiles.prepare(launch, count);
  launch(count, merge_kernel<A, B, Pairs, Out, Less>{tiles, out});
}

template <class Selector, class Context, class A, class B, class Out, class Less>
void merge(const Context& context, sorted_pair<A, B> pair, Out out, Less less) {
  using tiling = merge_tiles<merge_path, sorted_pair<A, B>, Less>;
  const index n = pair.a_length + pair.b_length;
  if (n <= 0) return;
  const launcher<Selector> launch("merge", context.options, n);
  const int size = launch.tuning.threads * conflict_free(launch.items_for(n, 3), 4);
  const index tiles = divide_up(n, size);
  const auto splits = detail::make_scratch<split<index>>(context, tiling::splits_for(launch, tiles));
  gpu::merge_pairs<value_t<A>, value_t<B>>(launch, tiling{pair, less, splits.data(), size}, tiles, out);
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD

template <>
struct impel::steps::merge_step<impel::cuda::backend> {
  template <class Context, class A, class B, class Out, class Less>
  static void run(const Context& context, A a, index a_length, B b, index b_length, Out out, Less less) {
    gpu::merge<gpu::merge_selector<value_t<A>, value_t<B>>>(context, gpu::sorted_pair<A, B>{a, a_length, b, b_length},
                                                            out, less);
  }
};
