// Partitions a range where it lies.
//
// If the order is open, each warp partitions a hand of chunks that are dealt to it from all over the range. The hands
// are alike, so their boundaries fall close together, and a second kernel swaps the few items that are left on the
// wrong side. No warp depends on another, so the result is the same on every run.
#pragma once

#include <impel/cuda/select.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

/// Lays the range out in rows with one `Chunk` of items for each hand. Each row is turned by a random amount, so that
/// no period in the input can favour a hand.
template <int Chunk>
struct deal {
  index n;
  int hands;

  __device__ index chunk_at(int hand, int row) const {
    const unsigned mixed = static_cast<unsigned>(row) * 0x7feb352dU;
    const int column = hand + static_cast<int>(__umulhi((mixed ^ mixed >> 15) * 0x846ca68bU, hands));
    return (index{row} * hands + (column < hands ? column : column - hands)) * Chunk;
  }

  /// Where the item at a place in a hand lies in the range.
  __device__ index position(int hand, index place) const {
    return chunk_at(hand, static_cast<int>(place / Chunk)) + place % Chunk;
  }

  __device__ int row_of(index position) const { return static_cast<int>(position / Chunk / hands); }

  /// How many items of a hand lie before `end`, which is in `row`.
  __device__ index items_before(int hand, index end, int row) const {
    return index{row} * Chunk + count_from(chunk_at(hand, row), Chunk, end);
  }
};

template <class T>
inline constexpr int dealt_chunk = warp_size * clamped<int>(64 / sizeof(T), 1, 32);

template <class T>
struct hands_selector {
  using tuning = cuda::partition_tuning<T>;

  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture built_for) const {
    return {.threads = 256,
            .items = dealt_chunk<T> / warp_size,
            .min_blocks = smaller(shared_bytes_of(built_for) / (33 * 1024), 3)};
  }
};

/// A warp takes a chunk from each end of its hand, and stacks up their items: flagged ones from the front of its shared
/// memory, and others from the back. One stack then holds enough to fill the hole at its end, and the next chunk comes
/// from there.
template <class Items, class Flags>
struct partition_hands_kernel {
  using T = value_t<Items>;
  static constexpr int chunk = dealt_chunk<T>, rows = chunk / warp_size, room = 2 * chunk;

  Items items;
  Flags flags;
  deal<chunk> dealt;
  index* flagged_in_hand;

  struct stacks {
    uninitialized<T>* items;
    int held = 0, flagged = 0;

    __device__ T* others() const { return &items[room - (held - flagged)].value; }
  };

  template <tile_tuning Tuning>
  __device__ void run() {
    constexpr int warps = Tuning.threads / warp_size;
    __shared__ shared_buffer<warps * room * sizeof(T), T> buffer;
    await_previous_kernel();  // Only to let the next one start.
    const int warp = uniform_warp_id();
    const int hand = static_cast<int>(blockIdx.x) * warps + warp;
    if (hand >= dealt.hands) return;
    const index length = dealt.items_before(hand, dealt.n, dealt.row_of(dealt.n));
    const auto chunks = static_cast<int>(divide_up(length, chunk));
    const auto size_of = [&](int row) { return count_from(index{row} * chunk, chunk, length); };

    stacks both{reinterpret_cast<uninitialized<T>*>(&buffer) + warp * room};
    int left = 0, right = chunks;  // The holes.
    for (int next = left;;) {
      push(both, dealt.chunk_at(hand, next), size_of(next));
      if (right - left <= 1) break;
      if (right < chunks) {
        const bool fills_left = both.flagged >= chunk;
        const int hole = fills_left ? left : right;
        both.flagged -= fills_left ? chunk : 0;
        gpu::store_tile<warp_size>(fills_left ? &both.items[both.flagged].value : both.others(), size_of(hole),
                                   items + dealt.chunk_at(hand, hole));
        both.held -= size_of(hole);
        next = fills_left ? ++left : --right;
      } else {
        next = --right;
      }
    }

    const index first = index{left} * chunk;
#pragma unroll 2
    for (int i = lane_id(); i < both.held; i += warp_size) {
      detail::assign_on_device(items[dealt.position(hand, first + i)],
                               both.items[i < both.flagged ? i : room - both.held + i].value);
    }
    if (lane_id() == 0) flagged_in_hand[hand] = first + both.flagged;
  }

  __device__ void push(stacks& both, index first, int count) const {
    const Items my_items = items + (first + lane_id());
    const Flags my_flags = flags + (first + lane_id());
    const int reach = count - lane_id();
    uninitialized<T> item[rows];
    unsigned bits = 0;
    const auto read = [&](int row) {
      item[row].construct(my_items[row * warp_size]);
      bits |= static_cast<bool>(my_flags[row * warp_size]) ? 1U << row : 0;
    };
    if (count == chunk) {  // With no branch between them, all loads are in flight together.
#pragma unroll
      for (int row = 0; row < rows; ++row) read(row);
    } else {
#pragma unroll
      for (int row = 0; row < rows; ++row) {
        if (row * warp_size < reach) read(row);
      }
    }
    __syncwarp();
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      const bool is_flagged = (bits >> row & 1) == 1;
      const unsigned flagged_lanes = __ballot_sync(all_lanes, is_flagged);
      const int rank = both.flagged + count_before(flagged_lanes);
      const int place = is_flagged ? rank : room - 1 - (both.held + row * warp_size + lane_id() - rank);
      // What lies beyond the count lands in the gap between the stacks.
      both.items[place].construct(item[row].value);
      both.flagged += __popc(flagged_lanes);
    }
    both.held += count;
    __syncwarp();
  }
};

/// Of each hand and those before it: the flagged items behind the range's boundary, and the other items before it.
struct strays {
  index flagged, others;

  __device__ strays operator+(strays more) const { return {flagged + more.flagged, others + more.others}; }
};

struct swap_strays_selector {
  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture /*unused*/) const {
    return {.threads = smaller(512, int{most_threads_with_user_code}), .items = 1, .min_blocks = 2};
  }
};

/// Swaps the i-th stray of one kind with the i-th of the other. Each block works out for itself where they are.
template <class Items, class Sink>
struct swap_strays_kernel {
  Items items;
  deal<dealt_chunk<value_t<Items>>> dealt;
  const index* flagged_in_hand;
  Sink sink;

  template <tile_tuning Tuning>
  __device__ void run() {
    extern __shared__ strays strays_up_to[];
    __shared__ index boundary;
    await_previous_kernel();
    const int share = (dealt.hands + Tuning.threads - 1) / Tuning.threads;
    const int first = static_cast<int>(threadIdx.x) * share, last = smaller(first + share, dealt.hands);
    add op;
    index flagged = 0;
    for (int hand = first; hand < last; ++hand) flagged += flagged_in_hand[hand];
    flagged = gpu::block_reduce<Tuning.threads>(flagged, op, Tuning.threads);
    if (threadIdx.x == 0) boundary = flagged;
    if (threadIdx.x == 0 && blockIdx.x == 0) sink(flagged);
    __syncthreads();

    const int row = dealt.row_of(boundary);
    strays sum{};
    for (int hand = first; hand < last; ++hand) {
      const index surplus = flagged_in_hand[hand] - dealt.items_before(hand, boundary, row);
      strays_up_to[hand] = sum = sum + strays{larger<index>(surplus, 0), larger<index>(-surplus, 0)};
    }
    sum = gpu::sum_over_block<Tuning.threads, strays>(sum).before;
    for (int hand = first; hand < last; ++hand) strays_up_to[hand] = strays_up_to[hand] + sum;
    __syncthreads();

    const index count = strays_up_to[dealt.hands - 1].flagged;
    for (index i = index{blockIdx.x} * Tuning.threads + threadIdx.x; i < count; i += gridDim.x * Tuning.threads) {
      const int rich = detail::first_where<int>(0, dealt.hands, [&](int at) { return strays_up_to[at].flagged > i; });
      const int poor = detail::first_where<int>(0, dealt.hands, [&](int at) { return strays_up_to[at].others > i; });
      const index late = dealt.position(rich, flagged_in_hand[rich] - (strays_up_to[rich].flagged - i));
      const index early = dealt.position(poor, flagged_in_hand[poor] + (strays_up_to[poor].others - 1 - i));
      value_t<Items> flagged_item = items[late], other_item = items[early];
      detail::assign_on_device(items[early], flagged_item);
      detail::assign_on_device(items[late], other_item);
    }
  }
};

template <class Selector, class Context, class Items, class Flags, class Sink>
void partition_in_any_order(const Context& context, Items items, Flags flags, index n, Sink sink) {
  constexpr int chunk = dealt_chunk<value_t<Items>>;
  const launcher<tuned<Context, Selector>> launch("partition", context.options, n);
  const int warps = launch.tuning.threads / warp_size;
  const index chunks = larger<index>(divide_up(n, chunk), 1);
  const index most_hands = smaller<index>(index{launch.device.multiprocessors} * launch.tuning.min_blocks * warps,
                                          (launch.device.shared_bytes - 4096) / sizeof(strays));
  const deal<chunk> dealt{n, static_cast<int>(smaller(chunks, most_hands))};
  const auto counts = detail::make_scratch<index>(context, dealt.hands);
  launch(divide_up(dealt.hands, warps), partition_hands_kernel<Items, Flags>{items, flags, dealt, counts.data()});

  const launcher<swap_strays_selector> swap("partition", context.options, n);
  swap(swap.resident_blocks(divide_up(n / 4, swap.tuning.threads)),
       swap_strays_kernel<Items, Sink>{items, dealt, counts.data(), sink}, dealt.hands * sizeof(strays),
       kernel_start::early);
}

/// Puts the items that a stable partition has set aside behind those that it has left in the range.
template <class Items, class Sink>
struct append_others_kernel {
  using T = value_t<Items>;

  Items items;
  index n;
  const index* flagged;
  const T* others;
  Sink sink;
  int tile;

  template <tile_tuning Tuning>
  __device__ void run() {
    __shared__ shared_buffer<Tuning.tile() * sizeof(T), T> buffer;
    await_previous_kernel();
    const index boundary = *flagged, first = index{blockIdx.x} * tile;
    if (threadIdx.x == 0 && blockIdx.x == 0) sink(boundary);
    const int count = count_from(first, tile, n - boundary);
    if (count == 0) return;
    T* const loaded = gpu::load_tile<Tuning.threads, T>(&buffer, others + first, count);
    await_tiles();
    gpu::store_tile<Tuning.threads>(loaded, count, items + (boundary + first));
  }
};

template <class T>
struct append_others_selector {
  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture built_for) const {
    return fitted_tile<sizeof(T)>(built_for, larger<int>(96 / sizeof(T), 1));
  }
};

/// Leaves the flagged items in the range and sets only the others aside, which saves a quarter of the traffic.
template <class Context, class Items, class Flags, class Sink>
void partition_stably(const Context& context, Items items, Flags flags, index n, Sink sink) {
  using T = value_t<Items>;
  constexpr index room_for_count = divide_up(line_bytes, sizeof(T));
  const auto room = detail::make_scratch<T>(context, room_for_count + n);
  auto* const flagged = reinterpret_cast<index*>(room.data());
  T* const others = room.data() + room_for_count;
  gpu::select(context, input_use::overwritten, items, flags, n, items, others, returning_sink<index>{flagged});

  const launcher<append_others_selector<T>> launch("partition", context.options, n);
  const int tile = launch.tuning.threads * launch.items_for(n / 4, 1);
  launch(divide_up(n, tile), append_others_kernel<Items, Sink>{items, n, flagged, others, sink, tile});
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD

template <>
struct impel::steps::partition_in_place_step<impel::cuda::backend> {
  template <class Context, class Items, class Flags, class Order, class Sink>
  static void run(const Context& context, Items items, Flags flags, index n, Order /*order*/, Sink sink) {
    if constexpr (Order::value == group_order::open && sizeof(value_t<Items>) <= 64) {
      gpu::partition_in_any_order<gpu::hands_selector<value_t<Items>>>(context, items, flags, n, sink);
    } else {
      gpu::partition_stably(context, items, flags, n, sink);
    }
  }
};
