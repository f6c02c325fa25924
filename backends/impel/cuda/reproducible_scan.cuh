// Scans along core/fixed_tree.h in a single pass. Items pass through shared memory, so no product that makes one fuses
// with an addition.
#pragma once

#include <impel/cuda/tiles/reproducible_tile.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

/// Gives each of the first `valid` lanes the fold by halves of the items up to its own.
template <class T, class Op>
__device__ T warp_scan_by_halves(T item, Op& op, int valid = warp_size) {
#pragma unroll sizeof(T) <= 16 ? 5 : 1
  for (int half = 1; half < warp_size; half *= 2) {
    const T lower_half = gpu::from_lane(item, (lane_id() & -2 * half) + half - 1);
    if ((lane_id() & half) != 0 && lane_id() < valid) item = gpu::combine(op, lower_half, item);
  }
  return item;
}

template <class In, class Length, class Out, class Start, class Op>
struct reproducible_scan_kernel {
  using T = typename Start::value_type;
  using span_type = tree_span<T, Op>;
  static constexpr int tile_size = tree::tile_size<T>, depth = tree::depth<T>;

  In in;
  Length length;
  Out out;
  Start start;
  Op op;
  look_back<T> tiles;
  int prefetch_bytes;

  template <tile_tuning Tuning>
  __device__ void run() {
    __shared__ shared_buffer<tile_size * sizeof(T), T> buffer;
    const index n = count_of(length);
    if (n == 0) return;
    for (tile_queue queue = tiles.queue(n, tile_size); queue.has_tile(); queue.advance()) {
      const index first = index{queue.tile()} * tile_size;
      const int count = count_from(first, tile_size, n);
      T* const staged = gpu::load_tile<tree_threads, T>(&buffer, in + first, count);
      gpu::prefetch_ahead(first, tile_size, n, prefetch_bytes, in);
      await_tiles();

      const span_type span(staged, count);
      const T up_to_strand = gpu::warp_scan_by_halves(span.fold_strand(op), op, span.strands());
      const partial<T> before = start_of_span(queue, span, up_to_strand, span.spans_in(count));
      if constexpr (span_type::in_columns) {
        scan_rows(span, before);
      } else {
        scan_strand(span, before, gpu::from_lane_below(up_to_strand, 1));
      }
      __syncthreads();
      gpu::store_tile<tree_threads>(staged, count, out + first);
    }
  }

  __device__ partial<T> start_of_span(const tile_queue& queue, const span_type& span, const T& up_to_strand,
                                      int spans) {
    __shared__ uninitialized<T> totals[tree::spans_per_tile];
    __shared__ uninitialized<partial<T>> starts[tree::spans_per_tile];
    const int lane = lane_id();
    if (lane == span.strands() - 1) totals[warp_id()].construct(up_to_strand);
    __syncthreads();
    if (warp_id() == 0) {
      const T up_to_span = gpu::warp_scan_by_halves(totals[smaller(lane, spans - 1)].value, op, spans);
      const T total = gpu::from_lane(up_to_span, spans - 1), earlier = gpu::from_lane_below(up_to_span, 1);
      partial<T> init;
      if constexpr (Start::has_init) init = {start.init, true};
      partial<T> before = tiles.before_scanned(queue, total, op, init);
      if (lane > 0 && lane < spans) before.append(op, earlier);
      if (lane < tree::spans_per_tile) starts[lane].construct(before);
    }
    __syncthreads();
    return starts[warp_id()].value;
  }

  /// The operator is the + or * of numbers, so it may see the padding of a short row. Several rows go at once, to hide
  /// the latency of their shuffles.
  __device__ void scan_rows(const span_type& span, partial<T> before) {
    constexpr int batch = depth % 5 == 0 ? 5 : depth % 7 == 0 ? 7 : 1;
#pragma unroll 1
    for (int first = 0; first < span.count; first += batch * warp_size) {
      T* const mine = span.items + first + lane_id();
      T rows[batch];
#pragma unroll
      for (int row = 0; row < batch; ++row) rows[row] = mine[row * warp_size];
#pragma unroll
      for (T& row : rows) row = gpu::warp_scan_by_halves(row, op);
#pragma unroll
      for (int row = 0; row < batch; ++row) {
        const T within = Start::is_exclusive ? gpu::from_lane_below(rows[row], 1) : rows[row];
        const bool bare = Start::is_exclusive && lane_id() == 0;
        mine[row * warp_size] = bare ? before.value : before.present ? gpu::combine(op, before.value, within) : within;
        before.append(op, gpu::from_lane(rows[row], warp_size - 1));
      }
    }
  }

  __device__ void scan_strand(const span_type& span, partial<T> before, const T& earlier_strands) {
    if (lane_id() >= span.strands()) return;
    if (lane_id() > 0) before.append(op, earlier_strands);
    T* const mine = span.items + lane_id() * depth;
    const int own = smaller(span.count - lane_id() * depth, int{depth});
    const auto sum_with = [&](const T& within) {
      return Start::has_init || before.present ? gpu::combine(op, before.value, within) : within;
    };
    T so_far = mine[0];
    mine[0] = Start::is_exclusive ? before.value : sum_with(so_far);
#pragma unroll sizeof(T) <= 16 ? 4 : 1
    for (int i = 1; i < own; ++i) {
      const T up_to_item = gpu::combine(op, so_far, mine[i]);
      mine[i] = sum_with(Start::is_exclusive ? so_far : up_to_item);
      so_far = up_to_item;
    }
  }
};

}  // namespace impel::detail::gpu::inline IMPEL_BUILD

template <>
struct impel::steps::reproducible_scan_step<impel::cuda::backend> {
  template <class Context, class In, class Length, class Out, class Start, class Op>
  static void run(const Context& context, In in, Length length, Out out, Start start, Op op) {
    using T = typename Start::value_type;
    const index n = bound_of(length), tiles = divide_up(n, tree::tile_size<T>);
    if (n <= 0) return;
    const gpu::launcher<gpu::tuned<Context, gpu::tree_selector<T>>> launch("scan", context.options, n);
    const gpu::control_lease control(context, launch.device, gpu::look_back<T>::words_for(tiles));
    launch(
        launch.resident_blocks(tiles),
        gpu::reproducible_scan_kernel<In, Length, Out, Start, Op>{
            in, length, out, start, op, gpu::look_back<T>(control.view(), offset_width::bits64, gpu::scan_use<In, Out>),
            launch.prefetch_bytes()});
  }
};
