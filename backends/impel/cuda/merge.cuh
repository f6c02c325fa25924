// Merges along the merge path: every tile, and every thread in it, gets an equal share of the output.
#pragma once

#include <impel/cuda/merge_tiles.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

/// Writes the sources of `count` items of the merge, from `at` on. The ranges are in shared memory, with room
/// to read one item past each.
template <class A, class B, class Less>
__device__ void merge_share(const sorted_pair<A*, B*, int>& pair, split<int> at, int count, Less& less,
                            tile_source* sources) {
  A next_a = pair.a[at.a];
  B next_b = pair.b[at.b];
#pragma unroll(sizeof(A) <= 16 ? 2 : 1)
  for (int i = 0; i < count; ++i) {
    const bool take_b = at.a >= pair.a_length || (at.b < pair.b_length && less(next_b, next_a));
    sources[i] = static_cast<tile_source>(take_b ? pair.a_length + at.b : at.a);
    if constexpr (std::is_same_v<A, B>) {  // One load serves both sides, so the warp stays together.
      at.a += take_b ? 0 : 1;
      at.b += take_b ? 1 : 0;
      const A loaded = *(take_b ? pair.b + at.b : pair.a + at.a);
      next_a = take_b ? next_a : loaded;
      next_b = take_b ? loaded : next_b;
    } else if (take_b) {
      next_b = pair.b[++at.b];
    } else {
      next_a = pair.a[++at.a];
    }
  }
}

template <class A, class B, class Out, class Less>
struct merge_kernel {
  merge_tiles<merge_path, A, B, Less> tiles;
  Out out;

  template <tile_tuning Tuning>
  __device__ void run() {
    __shared__ shared_buffer<(Tuning.tile() + 1) * larger_item<value_t<A>, value_t<B>>, value_t<A>, value_t<B>> buffer;
    __shared__ tile_source sources[Tuning.tile()];
    const auto tile = tiles.template load<Tuning.threads>(&buffer, blockIdx.x);

    const int items = tiles.size / Tuning.threads;
    const int first = smaller(static_cast<int>(threadIdx.x) * items, tile.length());
    const split<int> start = merge_path{}(tile, first, tiles.less, thread_search{});
    gpu::merge_share(tile, start, smaller(items, tile.length() - first), tiles.less, sources + first);
    __syncthreads();
    gpu::store_sources<Tuning.threads>(tile, sources, tile.length(), out + index{blockIdx.x} * tiles.size);
  }
};

template <class Selector, class Context, class A, class B, class Out, class Less>
void merge(const Context& context, sorted_pair<A, B> pair, Out out, Less less) {
  using tiling = merge_tiles<merge_path, A, B, Less>;
  const index n = pair.a_length + pair.b_length;
  if (n <= 0) return;
  const launcher<Selector> launch("merge", context.options, n);
  const int size = launch.tuning.threads * conflict_free(launch.items_for(n, 3), 4);
  const index count = divide_up(n, size);
  const auto splits = detail::make_scratch<split<index>>(context, tiling::splits_for(launch, count));
  const tiling tiles{pair, less, splits.data(), size};
  tiles.prepare(launch, count);
  launch(count, merge_kernel<A, B, Out, Less>{tiles, out});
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
