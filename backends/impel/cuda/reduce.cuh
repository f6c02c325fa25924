// Reduces in one launch. Each warp folds a span of the input, and the last blocks to start fold the others' totals.
#pragma once

#include <impel/cuda/runtime/launch.cuh>
#include <impel/cuda/tiles/grid_fold.cuh>
#include <impel/cuda/tiles/streams.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

/// `items` is what a thread has in flight at once.
template <class In, class T>
struct reduce_selector {
  using tuning = cuda::reduce_tuning<T>;
  static constexpr int items_multiple = 2 * vector_items<In>;

  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture /*unused*/) const {
    if (sizeof(T) > 64) return {.threads = 128, .items = vector_items<In>};
    const int vectors = pointed_bytes<In> > narrowest_item<In> ? 2 : 4;  // Of each stream.
    return {.threads = 256, .items = clamped(vectors * vector_items<In>, 4, 32), .min_blocks = sizeof(T) <= 16 ? 4 : 1};
  }

  template <tile_tuning Tuning>
  static consteval shared_use admit() {
    return {(2 * Tuning.threads / warp_size + 1) * sizeof(T)};
  }
};

/// `combine` for operands that are known to be in order, which spares some commutative operators the work of telling.
template <class T, class Op>
__device__ T combine_in_order(Op& op, const T& earlier, const T& later) {
  if constexpr (requires { typename function_of<Op>::has_ordered_form; }) {
    return op.function.in_order(earlier, later);
  } else {
    return gpu::combine(op, earlier, later);
  }
}

template <class In, class Length, class T, class Op, class Sink>
struct reduce_kernel {
  In in;
  Length length;
  T init;
  Op op;
  Sink sink;
  int span_log2;  ///< Of a warp's span, in batches.
  grid_fold<T> totals;

  template <tile_tuning Tuning>
  __device__ void run() {
    constexpr int warps = Tuning.threads / warp_size, batch = warp_size * Tuning.items;
    const index n = count_of(length);
    // The first warp also takes the items before the first vector.
    const int skipped = static_cast<int>(smaller<index>(gpu::items_before_vector(in), n));
    const auto spans = static_cast<unsigned>((larger<index>(n - skipped - 1, 0) >> span_log2) / batch) + 1;
    const unsigned first_span = blockIdx.x * warps, span = first_span + uniform_warp_id();
    if (first_span >= spans) return;
    const unsigned blocks = (spans + warps - 1) / warps, turn = totals.template arrive<Tuning.threads>(blocks);

    T total = gpu::blank<T>();
    if (const index size = index{batch} << span_log2, first = skipped + span * size; span < spans)
      total = fold_span<Tuning>(span == 0 ? 0 : first, first, smaller(first + size, n));
    total =
        gpu::reduce_warps<Tuning.threads>(total, op, static_cast<int>(smaller<unsigned>(spans - first_span, warps)));
    if (totals.template fold<Tuning.threads>(total, op, blocks, turn))
      sink(n > 0 ? gpu::combine(op, init, total) : init);
  }

  /// Gives all lanes the fold of the first `count` items, which are too few for a batch.
  __device__ T fold_rest(In items, int count) {
    const int each = (count + warp_size - 1) / warp_size, first = lane_id() * each, last = smaller(first + each, count);
    T sum = first < last ? static_cast<T>(items[first]) : gpu::blank<T>();
#pragma unroll sizeof(T) <= 16 ? 4 : 1
    for (int i = first + 1; i < last; ++i) sum = gpu::combine_in_order(op, sum, static_cast<T>(items[i]));
    return gpu::from_lane(gpu::warp_reduce(sum, op, __popc(__ballot_sync(all_lanes, first < last))), 0);
  }

  /// Gives lane 0 the fold of the items from `at` to `last`, whose vectors start at `aligned`.
  template <tile_tuning Tuning>
  __device__ T fold_span(index at, index aligned, index last) {
    constexpr int batch = warp_size * Tuning.items;
    partial<T> sum;
#pragma unroll 1
    while (at < last) {
      if (const index batches = (last - at) / batch; at == aligned && batches > 0) {
        if (vector_items<In> > 1 && gpu::is_aligned<vector_items<In>>(in + at)) {
          sum.append(op, fold_batches<Tuning.items, (vector_items<In> > 1 ? alignment::vector : alignment::unknown)>(
                             in + at, batches));
        } else {
          sum.append(op, fold_batches<Tuning.items, alignment::unknown>(in + at, batches));
        }
        at += batches * batch;
      } else {
        const int count = static_cast<int>((at < aligned ? aligned : last) - at);
        sum.append(op, fold_rest(in + at, count));
        at += count;
      }
    }
    return sum.value;
  }

  /// A batch is a few rows, in which each lane has a run of neighbouring items. To keep operands in order, the warp
  /// folds every row, and longer runs make that rarer.
  template <int Items, alignment Alignment>
  __device__ T fold_batches(In items, index batches) {
    constexpr bool any_order = commutes<Op, T>;
    constexpr int run = smaller(any_order ? vector_items<In> : 2 * vector_items<In>, Items), rows = Items / run;
    partial<T> sum;
#pragma unroll 1
    for (items += lane_id() * run; batches > 0; --batches, items += warp_size * Items) {
      uninitialized<T> of_row[rows];
#pragma unroll
      for (int row = 0; row < rows; ++row) {
        const auto mine = gpu::assume<Alignment>(items + row * warp_size * run);
        of_row[row].construct(static_cast<T>(mine[0]));
#pragma unroll
        for (int i = 1; i < run; ++i)
          of_row[row].value = gpu::combine_in_order(op, of_row[row].value, static_cast<T>(mine[i]));
      }
#pragma unroll
      for (const auto& row : of_row) {
        const T total = any_order ? row.value : gpu::warp_reduce(row.value, op);
        sum = {sum.present ? gpu::combine_in_order(op, sum.value, total) : total, true};
      }
    }
    return gpu::from_lane(any_order ? gpu::warp_reduce(sum.value, op) : sum.value, 0);
  }
};

template <class Selector, class Context, class In, class Length, class T, class Op, class Sink>
IMPEL_LAUNCH_CODE void reduce(const Context& context, In in, Length length, T init, Op op, Sink sink) {
  const index n = bound_of(length);
  const launcher<tuned<Context, Selector>> launch("reduce", context.options, n);
  // Multiprocessors get unequal shares of the bandwidth, and items may differ in cost. Many short blocks even that out.
  const index most =
      smaller(index{launch.device.multiprocessors} * 64, grid_fold<T>::max_blocks(launch.tuning.threads));
  const index enough = smaller(index{launch.device.multiprocessors} * 8, most);
  int span_log2 = 0;
  while (n > ((span_log2 < 3 ? enough : most) * launch.tuning.tile()) << span_log2) ++span_log2;
  const index blocks = divide_up(n, index{launch.tuning.tile()} << span_log2);
  const control_lease control(context, launch.device, grid_fold<T>::words_for(blocks));
  launch(blocks,
         reduce_kernel<In, Length, T, Op, Sink>{in, length, init, op, sink, span_log2, grid_fold<T>(control.view())});
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD

template <>
struct impel::steps::reduce_step<impel::cuda::backend> {
  template <class Context, class In, class Length, class T, class Op, class Sink>
  IMPEL_LAUNCH_CODE static void run(const Context& context, In in, Length length, T init, Op op, Sink sink) {
    gpu::reduce<gpu::reduce_selector<In, T>>(context, in, length, init, op, sink);
  }
};
