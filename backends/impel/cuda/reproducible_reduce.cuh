// Reduces along core/fixed_tree.h in one launch. Each block folds a power of two of tiles, and `grid_fold` folds the
// blocks' totals by halves. Items pass through shared memory, so no product that makes one fuses with an addition.
#pragma once

#include <impel/cuda/tiles/grid_fold.cuh>
#include <impel/cuda/tiles/reproducible_tile.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

template <class In, class Length, class T, class Op, class Sink>
struct reproducible_reduce_kernel {
  static constexpr int tile_size = tree::tile_size<T>;

  In in;
  Length length;
  T init;
  Op op;
  Sink sink;
  index width;  ///< Of a block's part.
  grid_fold<T> totals;

  template <tile_tuning Tuning>
  __device__ void run() {
    __shared__ shared_buffer<tile_size * sizeof(T), T> buffer;
    __shared__ uninitialized<tree::fold_by_halves<T, 24>> tiles;  // Thread 0's.
    const index n = count_of(length), begin = blockIdx.x * width, end = smaller(begin + width, n);
    if (blockIdx.x > 0 && begin >= n) return;
    const auto blocks = static_cast<unsigned>(divide_up(n, width)), turn = totals.template arrive<tree_threads>(blocks);
    if (threadIdx.x == 0) ::new (static_cast<void*>(&tiles)) decltype(tiles.value)();
#pragma unroll 1
    for (index first = begin; first < end; first += tile_size) {
      const int count = count_from(first, tile_size, end);
      const tree_span<T, Op> span(gpu::load_tile<tree_threads, T>(&buffer, in + first, count), count);
      await_tiles();
      const T of_span = gpu::warp_reduce(span.fold_strand(op), op, span.strands());
      const T of_tile = gpu::reduce_warps<tree_threads>(of_span, op, span.spans_in(count));
      if (threadIdx.x == 0) tiles.value.append(op, of_tile);
    }
    T total = threadIdx.x == 0 && begin < end ? tiles.value.value(op) : gpu::blank<T>();
    if (totals.template fold<tree_threads>(total, op, blocks, turn)) sink(n > 0 ? gpu::combine(op, init, total) : init);
  }
};

}  // namespace impel::detail::gpu::inline IMPEL_BUILD

template <>
struct impel::steps::reproducible_reduce_step<impel::cuda::backend> {
  template <class Context, class In, class Length, class T, class Op, class Sink>
  static void run(const Context& context, In in, Length length, T init, Op op, Sink sink) {
    const index n = bound_of(length);
    const gpu::launcher<gpu::tuned<Context, gpu::tree_selector<T>>> launch("reduce", context.options, n);
    const index most_blocks = smaller(+tree::tile_size<T>, 4096);
    index width = tree::tile_size<T>;
    while (divide_up(n, width) > most_blocks) width *= 2;
    const index blocks = divide_up(n, width);
    const gpu::control_lease control(context, launch.device, gpu::grid_fold<T>::words_for(blocks));
    launch(blocks, gpu::reproducible_reduce_kernel<In, Length, T, Op, Sink>{in, length, init, op, sink, width,
                                                                            gpu::grid_fold<T>(control.view())});
  }
};
