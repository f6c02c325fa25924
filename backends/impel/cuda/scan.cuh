// Scans in a single pass. A tile waits in shared memory, where each thread works through its share from left to right.
#pragma once

#include <impel/cuda/runtime/launch.cuh>
#include <impel/cuda/tiles/look_back.cuh>
#include <impel/cuda/tiles/tile.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

template <class T>
struct scan_selector {
  using tuning = cuda::scan_tuning<T>;

  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture built_for) const {
    return fitted_tile<sizeof(T)>(built_for, sizeof(T) == 8 ? 21 : 1024);
  }

  template <tile_tuning Tuning>
  static consteval shared_use admit() {
    return {(Tuning.tile() + Tuning.threads / warp_size) * sizeof(T)};
  }
};

template <class In, class Length, class Out, class Start, class Op>
struct scan_kernel {
  using T = typename Start::value_type;

  In in;
  Length length;
  Out out;
  Start start;
  Op op;
  look_back<T> tiles;
  int items, prefetch_bytes;

  template <tile_tuning Tuning>
  __device__ void run() {
    __shared__ shared_buffer<Tuning.tile() * sizeof(T), T> buffer;
    const int thread = static_cast<int>(threadIdx.x), size = Tuning.threads * items;
    const index n = count_of(length);
    if (n == 0) return;
    for (tile_queue queue = tiles.queue(n, size); queue.has_tile(); queue.advance()) {
      const index first = index{queue.tile()} * size;
      const int count = count_from(first, size, n);
      T* const staged = gpu::load_tile<Tuning.threads, T>(&buffer, in + first, count);
      gpu::prefetch_ahead(first, size, n, prefetch_bytes, in);
      await_tiles();

      const int own = clamped(count - thread * items, 0, items);
      T* const mine = staged + (own > 0 ? thread * items : 0);
      T sum = mine[0];
#pragma unroll sizeof(T) <= 16 ? 4 : 1
      for (int i = 1; i < own; ++i) sum = gpu::combine(op, sum, mine[i]);

      partial<T> before =
          gpu::block_exclusive_scan<Tuning.threads>(sum, op, (count + items - 1) / items, [&](const T& total) {
            partial<T> init;
            if constexpr (Start::has_init) init = {start.init, true};
            return tiles.before_scanned(queue, total, op, init);
          });

      if (own > 0) scan_share(mine, own, before);
      __syncthreads();
      gpu::store_tile<Tuning.threads>(staged, count, out + first);
    }
  }

  __device__ void scan_share(T* mine, int own, partial<T> before) {
    if constexpr (!Start::is_exclusive) {
      before.append(op, mine[0]);
      ++mine;
    }
    T sum = before.value;
    // An inclusive scan writes each sum one place earlier than an exclusive one.
    T* const sums = Start::is_exclusive ? mine : mine - 1;
#pragma unroll sizeof(T) <= 16 ? 4 : 1
    for (int i = 0; i < own - 1; ++i) {
      const T item = mine[i];
      sums[i] = sum;
      sum = gpu::combine(op, sum, item);
    }
    sums[own - 1] = sum;
  }
};

template <class Selector, class Context, class In, class Length, class Out, class Start, class Op>
IMPEL_LAUNCH_CODE void scan(const Context& context, In in, Length length, Out out, Start start, Op op) {
  using T = typename Start::value_type;
  const index n = bound_of(length);
  if (n <= 0) return;
  const launcher<tuned<Context, Selector>> launch("scan", context.options, n, tiles_in::shared_memory);
  // Longer shares cost less than a second group of tiles, which must wait for the first.
  const int items = conflict_free(launch.items_for(n, n > launch.tuning.threads * 128 ? 16 : 8), sizeof(T));
  const index tiles = divide_up(n, launch.tuning.threads * items);
  const control_lease control(context, launch.device, look_back<T>::words_for(tiles));
  const index blocks = launch.resident_blocks(tiles);
  launch(blocks,
         scan_kernel<In, Length, Out, Start, Op>{
             in, length, out, start, op, look_back<T>(control.view(), offset_width::bits64, gpu::scan_use<In, Out>),
             items, tiles > blocks ? launch.prefetch_bytes() : 0});
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD

template <>
struct impel::steps::scan_step<impel::cuda::backend> {
  template <class Context, class In, class Length, class Out, class Start, class Op>
  IMPEL_LAUNCH_CODE static void run(const Context& context, In in, Length length, Out out, Start start, Op op) {
    gpu::scan<gpu::scan_selector<typename Start::value_type>>(context, in, length, out, start, op);
  }
};
