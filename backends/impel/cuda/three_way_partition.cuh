// Partitions in a single pass. Each thread takes neighbouring items of a tile into registers, and puts them back into
// shared memory ordered by part. The block stores the three parts once the look-back has told it where.
#pragma once

#include <impel/cuda/runtime/launch.cuh>
#include <impel/cuda/tiles/block_sums.cuh>
#include <impel/cuda/tiles/look_back.cuh>
#include <impel/cuda/tiles/tile.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

template <class T>
struct three_way_selector {
  using tuning = cuda::three_way_partition_tuning<T>;

  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture built_for) const {
    tile_tuning tuning = fitted_tile<sizeof(T)>(built_for, clamped<int>(124 / sizeof(T), 1, 31));
    tuning.min_blocks = smaller(tuning.min_blocks, 4);
    tuning.prefetch_percent = 8;
    return tuning;
  }

  template <tile_tuning Tuning>
  static consteval shared_use admit() {
    // A thread has 32 flags, and a tile 16-bit counts.
    static_assert(Tuning.items <= 32, "impel: a three-way partition's tuning can have 32 items at most");
    return {Tuning.tile() * sizeof(T)};
  }
};

struct add_pairs {
  __device__ index_pair operator()(index_pair a, index_pair b) const {
    return {a.first + b.first, a.second + b.second};
  }
};

template <class In, class Length, class IsFirst, class IsSecond, class OutFirst, class OutSecond, class OutRest,
          class Sink>
struct three_way_kernel {
  using T = value_t<In>;
  struct alignas(T) some_bytes {
    unsigned char bytes[sizeof(T)];
  };
  using item_bytes = std::conditional_t<std::is_trivial_v<T>, T, some_bytes>;

  In in;
  Length length;
  IsFirst is_first;
  IsSecond is_second;
  OutFirst out_first;
  OutSecond out_second;
  OutRest out_rest;
  Sink sink;
  look_back<index_pair> tiles;
  int prefetch_bytes;

  template <tile_tuning Tuning>
  __device__ void run() {
    __shared__ shared_buffer<Tuning.tile() * sizeof(T), T> buffer;
    __shared__ index_pair before_tile;
    const index n = count_of(length);
    constexpr int size = Tuning.tile();
    const int start = static_cast<int>(threadIdx.x) * Tuning.items;

    for (tile_queue queue = tiles.queue(n, size); queue.has_tile(); queue.advance()) {
      const index first = index{queue.tile()} * size;
      const int count = count_from(first, size, n), own = count - start;
      T* const staged = gpu::load_tile<Tuning.threads, T>(&buffer, in + first, count);
      gpu::prefetch_ahead(first, size, n, prefetch_bytes, in);
      await_tiles();

      // Places past the end hold no items. Their bytes go along as the last of the rest, and are never stored.
      auto* const room = reinterpret_cast<item_bytes*>(staged);
      item_bytes mine[Tuning.items];
      unsigned firsts = 0, seconds = 0;
#pragma unroll
      for (int i = 0; i < Tuning.items; ++i) {
        mine[i] = room[start + i];
        T& item = *reinterpret_cast<T*>(mine + i);
        if (i < own && is_first(item)) {
          firsts |= 1U << i;
        } else if (i < own && is_second(item)) {
          seconds |= 1U << i;
        }
      }
      const block_sums sums = gpu::sum_over_block<Tuning.threads>(__popc(firsts) | __popc(seconds) << 16);
      const int first_count = sums.total & 0xffff, second_count = sums.total >> 16,
                rest_at = first_count + second_count;
      const index_pair counts{first_count, second_count};
      if (warp_id() == 0) tiles.announce(queue, counts);

      asm("" : "+r"(firsts), "+r"(seconds));  // Or nvcc would keep each flag in a register of its own.
      int next_first = sums.before & 0xffff, next_second = first_count + (sums.before >> 16);
      int next_rest = rest_at + start - next_first - (sums.before >> 16);
#pragma unroll
      for (int i = 0; i < Tuning.items; ++i) {
        const int at = (firsts >> i & 1) == 1 ? next_first++ : (seconds >> i & 1) == 1 ? next_second++ : next_rest++;
        room[at] = mine[i];
      }

      if (warp_id() == 0) {
        add_pairs op;
        const index_pair earlier = tiles.before(queue, counts, op, {{}, true}).value, all = op(earlier, counts);
        if (lane_id() == 0) before_tile = earlier;
        if (lane_id() == 0 && queue.is_last()) sink(index_triple{all.first, all.second, n - all.first - all.second});
      }
      __syncthreads();

      const index_pair before = before_tile;
      gpu::store_tile<Tuning.threads>(staged, first_count, out_first + before.first);
      gpu::store_tile<Tuning.threads>(staged + first_count, second_count, out_second + before.second);
      gpu::store_tile<Tuning.threads>(staged + rest_at, count - rest_at,
                                      out_rest + (first - before.first - before.second));
    }
  }
};

template <class Selector, class Context, class In, class Length, class... Rest>
void three_way_partition(const Context& context, In in, Length length, Rest... rest) {
  const index n = bound_of(length);
  const launcher<tuned<Context, Selector>> launch("three_way_partition_copy", context.options, n,
                                                  tiles_in::shared_memory);
  const index tiles = divide_up(n, launch.tuning.tile());
  const control_lease control(context, launch.device, look_back<index_pair>::words_for(tiles, launch.offsets));
  launch(launch.resident_blocks(tiles),
         three_way_kernel<In, Length, Rest...>{
             in, length, rest..., look_back<index_pair>(control.view(), launch.offsets), launch.prefetch_bytes()});
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD

template <>
struct impel::steps::three_way_partition_step<impel::cuda::backend> {
  template <class Context, class In, class... Rest>
  static void run(const Context& context, In in, Rest... rest) {
    gpu::three_way_partition<gpu::three_way_selector<value_t<In>>>(context, in, rest...);
  }
};
