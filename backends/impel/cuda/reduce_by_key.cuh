// Reduces runs of equal keys in a single pass, as a scan of how many runs have started and of the open run's fold.
#pragma once

#include <impel/cuda/launch.cuh>
#include <impel/cuda/look_back.cuh>
#include <impel/cuda/tile.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

template <class Key, class T>
struct reduce_by_key_selector {
  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture built_for) const {
    // A thread notes its runs' starts in 32 bits.
    tile_tuning tuning = fitted_tile<sizeof(Key) + sizeof(T) + sizeof(short)>(built_for, 31);
    tuning.prefetch_percent = 18;
    return tuning;
  }
};

/// What a stretch of items amounts to. The count comes last, where the look-back can narrow it.
template <class T, class Count = index>
struct run_state {
  words_of<T> open_fold;  ///< Of the values since the last start of a run.
  Count starts;
};

template <class Op>
struct join_runs {
  Op& op;

  template <class T, class Count>
  __device__ run_state<T, Count> operator()(const run_state<T, Count>& left, const run_state<T, Count>& right) const {
    if (right.starts > 0) return {right.open_fold, left.starts + right.starts};
    return {words_of<T>(gpu::combine(op, left.open_fold.item(), right.open_fold.item())), left.starts};
  }
};

template <class Keys, class Values, class Length, class KeysOut, class ValuesOut, class Equal, class Op, class Sink>
struct reduce_by_key_kernel {
  using Key = value_t<Keys>;
  using T = value_t<Values>;

  Keys keys;
  Values values;
  Length length;
  KeysOut keys_out;
  ValuesOut values_out;
  Equal equal;
  Op op;
  Sink sink;
  look_back<run_state<T>> tiles;
  int items, prefetch_bytes;

  template <tile_tuning Tuning>
  __device__ void run() {
    const index n = count_of(length);
    if (n == 0) {
      if (blockIdx.x == 0 && threadIdx.x == 0) sink(n);
      return;
    }
    for (tile_queue queue = tiles.queue(n, Tuning.threads * items); queue.has_tile(); queue.advance())
      reduce_tile<Tuning>(queue, n);
  }

  template <tile_tuning Tuning>
  __device__ void reduce_tile(tile_queue& queue, index n) {
    __shared__ shared_buffer<Tuning.tile() * sizeof(Key), Key> key_buffer;
    __shared__ shared_buffer<Tuning.tile() * sizeof(T), T> value_buffer;
    __shared__ unsigned short start_of_run[Tuning.tile()];
    __shared__ uninitialized<run_state<T>> before_tile;
    __shared__ int runs_in_tile;

    const int thread = static_cast<int>(threadIdx.x), size = Tuning.threads * items;
    const index first = index{queue.tile()} * size;
    const int count = count_from(first, size, n);
    Key* const staged_keys = gpu::load_tile<Tuning.threads, Key>(&key_buffer, keys + first, count);
    T* const staged = gpu::load_tile<Tuning.threads, T>(&value_buffer, values + first, count);
    Key previous = thread == 0 && first > 0 ? static_cast<Key>(keys[first - 1]) : gpu::blank<Key>();
    gpu::prefetch_ahead(first, size, n, prefetch_bytes, keys, values);
    await_tiles();

    const int own = clamped(count - thread * items, 0, items), start = own > 0 ? thread * items : 0;
    unsigned starts = 0;
    T fold = staged[start];
    if (own > 0) {
      if (thread > 0) previous = staged_keys[start - 1];
      starts = first + start == 0 || !equal(previous, staged_keys[start]) ? 1 : 0;
      previous = staged_keys[start];
    }
#pragma unroll(sizeof(Key) + sizeof(T) <= 32 ? 4 : 1)
    for (int i = 1; i < own; ++i) {
      Key key = staged_keys[start + i];
      const T value = staged[start + i];
      const bool starts_run = !equal(previous, key);
      fold = starts_run ? value : gpu::combine(op, fold, value);
      starts |= unsigned{starts_run} << i;
      previous = key;
    }

    join_runs<Op> join{op};
    run_state<T> of_tile{};  // Known to the first warp.
    const auto before =
        gpu::block_exclusive_scan<Tuning.threads>(run_state<T, int>{words_of<T>(fold), __popc(starts)}, join,
                                                  (count + items - 1) / items, [&](const run_state<T, int>& total) {
                                                    of_tile = {total.open_fold, total.starts};
                                                    tiles.announce(queue, of_tile);
                                                    return partial<run_state<T, int>>{};
                                                  });

    // Where a run starts, the fold of the run before it takes the place of the value.
    unsigned short* next_run = start_of_run + before.value.starts;
    fold = before.value.open_fold.item();
    const int skipped = thread == 0 && starts % 2 == 0 ? 1 : 0;
    if (skipped == 1) fold = staged[0];
#pragma unroll(sizeof(T) <= 16 ? 4 : 1)
    for (int i = skipped; i < own; ++i) {
      const T value = staged[start + i];
      const bool starts_run = (starts >> i & 1) == 1;
      if (starts_run) *next_run++ = static_cast<unsigned short>(start + i);
      if (starts_run) staged[start + i] = fold;
      fold = starts_run ? value : gpu::combine(op, fold, value);
    }

    if (warp_id() == 0) {
      // The first item starts a run, so the fold that stands in before it is never used.
      const run_state<T> earlier = tiles.before(queue, of_tile, join, {{}, true}).value;
      if (lane_id() == 0) {
        before_tile.construct(earlier);
        runs_in_tile = static_cast<int>(of_tile.starts);
      }
      if (lane_id() == 0 && queue.is_last()) {
        const run_state<T> all = join(earlier, of_tile);
        detail::assign_on_device(values_out[all.starts - 1], all.open_fold.item());
        sink(all.starts);
      }
    }
    __syncthreads();

    for (int i = thread; i < runs_in_tile; i += Tuning.threads) {
      const index position = before_tile.value.starts + i;
      const int at = start_of_run[i];
      detail::assign_on_device(keys_out[position], staged_keys[at]);
      if (position == 0) continue;
      // The run that ends first began in an earlier tile.
      const T carried = before_tile.value.open_fold.item();
      detail::assign_on_device(values_out[position - 1], i > 0     ? staged[at]
                                                         : at == 0 ? carried
                                                                   : gpu::combine(op, carried, staged[at]));
    }
  }
};

template <class Selector, class Context, class Keys, class Values, class Length, class KeysOut, class ValuesOut,
          class Equal, class Op, class Sink>
void reduce_by_key(const Context& context, Keys keys, Values values, Length length, KeysOut keys_out,
                   ValuesOut values_out, Equal equal, Op op, Sink sink) {
  using chain = look_back<run_state<value_t<Values>>>;
  const index n = bound_of(length);
  const launcher<Selector> launch("reduce_by_key", context.options, n);
  const int items = conflict_free(launch.items_for(n, 5), 4);
  const index tiles = divide_up(n, launch.tuning.threads * items);
  const control_lease control(context, launch.device, chain::words_for(tiles, launch.offsets));
  launch(launch.resident_blocks(tiles), reduce_by_key_kernel<Keys, Values, Length, KeysOut, ValuesOut, Equal, Op, Sink>{
                                            keys, values, length, keys_out, values_out, equal, op, sink,
                                            chain(control.view(), launch.offsets), items, launch.prefetch_bytes()});
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD

template <>
struct impel::steps::reduce_by_key_step<impel::cuda::backend> {
  template <class Context, class Keys, class Values, class... Rest>
  static void run(const Context& context, Keys keys, Values values, Rest... rest) {
    gpu::reduce_by_key<gpu::reduce_by_key_selector<value_t<Keys>, value_t<Values>>>(context, keys, values, rest...);
  }
};
