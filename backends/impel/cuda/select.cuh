// Selects in a single pass. Each warp packs the flagged items of its span into shared memory, and stores them once the
// look-back has told it where. The same kernel compacts in place and partitions.
#pragma once

#include <impel/cuda/launch.cuh>
#include <impel/cuda/look_back.cuh>
#include <impel/cuda/tile.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

/// The rows of 32 items that a warp has in flight at once.
template <class T>
inline constexpr int select_batch = sizeof(T) <= 4    ? 11
                                    : sizeof(T) <= 8  ? 7
                                    : sizeof(T) <= 32 ? 3
                                                      : 1;

template <class T>
struct select_selector {
  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture /*unused*/) const {
    tile_tuning tuning = fitted_tile<sizeof(T)>(92);
    tuning.items -= tuning.items % select_batch<T>;
    return tuning;
  }
};

/// `Rest` is where the items that are not flagged go, or `no_values`.
template <overwrites Overwrites, class In, class Flags, class Length, class Out, class Rest, class Sink>
struct select_kernel {
  using T = value_t<In>;
  static constexpr bool keeps_rest = !std::is_same_v<Rest, no_values>;

  In in;
  Flags flags;
  Length length;
  Out out;
  Rest rest;
  Sink sink;
  look_back<index> tiles;
  int rows, prefetch_bytes;

  /// A warp's part of shared memory. Flagged items fill it from the front, and the rest from the back.
  struct packed {
    uninitialized<T>* front;
    uninitialized<T>* back;
    int kept = 0;
  };

  template <tile_tuning Tuning>
  __device__ void run() {
    __shared__ shared_buffer<Tuning.tile() * sizeof(T), T> buffer;
    const int span = warp_size * rows, size = Tuning.threads * rows;
    const unsigned tile = tiles.take_tile();
    const index n = count_of(length), tile_first = index{tile} * size;
    if (tile > 0 && tile_first >= n) return;
    prefetch(tile_first, size, n);

    const index first = smaller(tile_first + warp_id() * span, n);
    const int count = count_from(first, span, n);
    auto* const room = reinterpret_cast<uninitialized<T>*>(&buffer) + warp_id() * span;
    packed items{room, room + span - 1};
    int at = 0;
#pragma unroll 1
    for (; at + select_batch<T> * warp_size <= count; at += select_batch<T> * warp_size)
      pack_rows<select_batch<T>>(items, first, at, true);
#pragma unroll 1
    for (; at < count; at += warp_size) pack_rows<1>(items, first, at, at + lane_id() < count);

    const index before = gpu::from_lane(
        gpu::block_exclusive_sum<Tuning.threads>(index{lane_id() == 0 ? items.kept : 0},
                                                 [&](index total) {
                                                   const index before_tile =
                                                       gpu::count_before_tile<Overwrites>(tiles, tile, total);
                                                   if (tile_first + size >= n && lane_id() == 0)
                                                     sink(before_tile + total);
                                                   return before_tile;
                                                 }),
        0);

    gpu::store_tile<warp_size>(&room->value, items.kept, out + before, lane_id());
    if constexpr (keeps_rest) {
      const Rest others = rest + (first - before);
      for (int i = lane_id(); i < count - items.kept; i += warp_size) others[i] = items.back[-i].value;
    }
  }

  /// Packs the rows from `at` on, in the span that starts at `first`.
  template <int Rows>
  __device__ void pack_rows(packed& items, index first, int at, bool valid) {
    const In my_items = in + (first + at + lane_id());
    const Flags my_flags = flags + (first + at + lane_id());
    bool flagged[Rows];
    uninitialized<T> item[Rows];
#pragma unroll
    for (int row = 0; row < Rows; ++row) flagged[row] = valid && static_cast<bool>(my_flags[row * warp_size]);
    // A plain load need not wait for its flag. Anything else might be valid only where the flag is set.
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      if (std::is_pointer_v<In> || keeps_rest ? valid : flagged[row]) item[row].construct(my_items[row * warp_size]);
    }
#pragma unroll
    for (int row = 0; row < Rows; ++row) {
      const unsigned flagged_lanes = __ballot_sync(all_lanes, flagged[row]);
      const int rank = items.kept + count_before(flagged_lanes);
      if (flagged[row]) {
        items.front[rank].construct(item[row].value);
      } else if (keeps_rest && valid) {
        items.back[rank - (at + row * warp_size + lane_id())].construct(item[row].value);
      }
      items.kept += __popc(flagged_lanes);
    }
  }

  /// Flags mostly come from the items themselves, which must not be fetched twice.
  __device__ void prefetch(index first, int size, index n) const {
    if (gpu::shares_stream(in, flags)) {
      gpu::prefetch_ahead(first, size, n, prefetch_bytes, in);
    } else {
      gpu::prefetch_ahead(first, size, n, prefetch_bytes, in, flags);
    }
  }
};

template <class Selector, overwrites Overwrites, class Context, class In, class Flags, class Length, class Out,
          class Rest, class Sink>
void select(const Context& context, In in, Flags flags, Length length, Out out, Rest rest, Sink sink) {
  constexpr int batch = select_batch<value_t<In>>;
  const index n = bound_of(length);
  const launcher<Selector> launch("select", context.options, n);
  const int rows = static_cast<int>(divide_up(launch.items_for(n, 1), batch)) * batch;
  const index tiles = divide_up(n, launch.tuning.threads * rows);
  const control_lease control(context, launch.device, look_back<index>::words_for(tiles, launch.offsets));
  launch(tiles, select_kernel<Overwrites, In, Flags, Length, Out, Rest, Sink>{
                    in, flags, length, out, rest, sink, look_back<index>(control.view(), launch.offsets), rows,
                    launch.prefetch_bytes()});
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD

template <>
struct impel::steps::select_step<impel::cuda::backend> {
  template <class Context, class In, class Flags, class Length, class Out, class Sink>
  static void run(const Context& context, In in, Flags flags, Length length, Out out, Sink sink) {
    gpu::select<gpu::select_selector<value_t<In>>, gpu::overwrites::nothing>(context, in, flags, length, out,
                                                                             no_values{}, sink);
  }
};

template <>
struct impel::steps::compact_step<impel::cuda::backend> {
  template <class Context, class Items, class Flags, class Length, class Sink>
  static void run(const Context& context, Items items, Flags flags, Length length, Sink sink) {
    gpu::select<gpu::select_selector<value_t<Items>>, gpu::overwrites::earlier_input>(context, items, flags, length,
                                                                                      items, no_values{}, sink);
  }
};

template <>
struct impel::steps::partition_step<impel::cuda::backend> {
  template <class Context, class In, class Flags, class Length, class Out, class Rest, class Sink>
  static void run(const Context& context, In in, Flags flags, Length length, Out out, Rest rest, Sink sink) {
    gpu::select<gpu::select_selector<value_t<In>>, gpu::overwrites::nothing>(context, in, flags, length, out, rest,
                                                                             sink);
  }
};
