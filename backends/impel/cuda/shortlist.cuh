// Holds the lottery of core/lottery.h, and then finds the items up to its pivot in one pass. So few are found that the
// pass runs at the speed of a read: each warp has a span of its own, and waits for no other. A last kernel puts the
// finds in order.
#pragma once

#include <impel/core/lottery.h>
#include <impel/cuda/runtime/control_block.cuh>
#include <impel/cuda/runtime/launch.cuh>
#include <impel/cuda/runtime/scratch_cutter.cuh>
#include <impel/cuda/tiles/batch.cuh>
#include <impel/cuda/tiles/block.cuh>
#include <impel/cuda/tiles/block_sums.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

template <class Keys>
struct shortlist_selector {
  using tuning = cuda::top_k_tuning<value_t<Keys>>;

  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture /*unused*/) const {
    return {.threads = 256, .items = warp_batch<Keys>::slots, .min_blocks = sizeof(value_t<Keys>) <= 8 ? 4 : 2};
  }
};

template <class Key>
struct drawn_item {
  Key key;
  index position;
};

template <class Key>
struct lottery_state {
  drawn_item<Key> winners[lottery::groups];
  int pivot;  ///< Among the winners.
  unsigned long long found;
};

enum class lottery_phase { draw, rank };

/// A warp takes a group.
template <class Keys, class Length, class Less>
struct lottery_kernel {
  using Key = value_t<Keys>;

  Keys keys;
  Length length;
  Less less;
  lottery plan;
  lottery_state<Key>* state;
  lottery_phase phase;

  template <tile_tuning Tuning>
  __device__ void run() {
    await_previous_kernel();
    const index n = count_of(length);
    const int group = static_cast<int>(blockIdx.x) * (Tuning.threads / warp_size) + warp_id();
    if (n <= plan.capacity || group >= lottery::groups) return;
    phase == lottery_phase::draw ? draw(n, group) : rank(n, group);
  }

  __device__ void draw(index n, int group) {
    const auto first_of = [&](drawn_item<Key> a, drawn_item<Key> b) {
      return detail::precedes(less, a.key, b.key, a.position < b.position) ? a : b;
    };
    constexpr int in_flight = sizeof(Key) <= 16 ? 4 : 1;
    partial<drawn_item<Key>> best;
    for (index row = 0, draws = plan.draws(n); row < draws; row += in_flight * warp_size) {
      uninitialized<drawn_item<Key>> drawn[in_flight];
#pragma unroll
      for (int i = 0; i < in_flight; ++i) {
        const index position = plan.draw(n, group, smaller(row + i * warp_size + lane_id(), draws - 1));
        drawn[i].construct(drawn_item<Key>{static_cast<Key>(keys[position]), position});
      }
#pragma unroll
      for (const auto& item : drawn) best.append(first_of, item.value);
    }
    const drawn_item<Key> winner = gpu::warp_reduce(best.value, first_of);
    if (lane_id() == 0) ::new (static_cast<void*>(state->winners + group)) drawn_item<Key>(winner);
    // A faulty comparator may give no winner the wanted rank.
    if (lane_id() == 0 && group == 0) state->pivot = 0, state->found = 0;
  }

  __device__ void rank(index n, int group) {
    drawn_item<Key> mine = state->winners[group];
    unsigned ahead = 0;
#pragma unroll sizeof(Key) <= 8 ? 16 : 1
    for (int row = 0; row < lottery::groups; row += warp_size) {
      drawn_item<Key> theirs = state->winners[row + lane_id()];
      // One item may win several groups.
      const bool is_earlier = theirs.position < mine.position + (row + lane_id() < group ? 1 : 0);
      ahead += detail::precedes(less, theirs.key, mine.key, is_earlier) ? 1 : 0;
    }
    if (warp_total(ahead) == static_cast<unsigned>(plan.pivot_rank(n)) && lane_id() == 0) state->pivot = group;
  }
};

/// True in the last block to call it, which then sees all that the others wrote before. All threads must call it.
__device__ inline bool is_last_to_finish(zeroed_counters* counters) {
  __syncthreads();
  if (gridDim.x == 1) return true;
  bool last = false;
  if (threadIdx.x == 0) {
    fence_acquire_release();
    last = atomicInc(&counters->finished_blocks, gridDim.x - 1) == gridDim.x - 1;
    if (last) fence_acquire_release();
  }
  return __syncthreads_or(last) != 0;
}

/// An item that a warp has found, and how many it found before it.
struct alignas(16) ranked_find {
  index position;
  unsigned warp, rank;
};

template <class Keys, class Length, class Less, class Sink>
struct shortlist_kernel {
  using Key = value_t<Keys>;
  using batch = warp_batch<Keys>;
  using flag_set = unsigned __int128;  ///< A bit for each of a lane's slots in some batches.

  Keys keys;
  Length length;
  Less less;
  lottery plan;
  index* list;
  Sink sink;
  lottery_state<Key>* state = nullptr;
  ranked_find* finds = nullptr;
  index* before_block = nullptr;    ///< How many each block has found, and then how many the earlier ones have.
  unsigned* before_warp = nullptr;  ///< Within its block.
  zeroed_counters* counters = nullptr;

  template <tile_tuning Tuning>
  __device__ void run() {
    await_previous_kernel();
    const index n = count_of(length);
    if (n <= plan.capacity) return;
    const unsigned warps = gridDim.x * (Tuning.threads / warp_size),
                   warp = blockIdx.x * (Tuning.threads / warp_size) + warp_id();
    const index span = divide_up(n + batch::run, index{warps} * batch::size) * batch::size;
    const index begin = batch::origin(keys) + warp * span, end = smaller(begin + span, n);
    drawn_item<Key> pivot = state->winners[state->pivot];

    unsigned found = 0;
    constexpr int stretch = 8 * sizeof(flag_set) * warp_size;
#pragma unroll 1
    for (index first = begin; first < end; first += stretch) {
      const flag_set flags = read_flags(first, smaller(first + stretch, end), pivot);
      found += note_finds(flags, first, warp, found);
    }
    const block_sums sums = gpu::sum_over_block<Tuning.threads>(lane_id() == 0 ? found : 0);
    if (lane_id() == 0) before_warp[warp] = sums.before;
    if (threadIdx.x == 0) before_block[blockIdx.x] = sums.total;
    if (is_last_to_finish(counters)) add_up_blocks<Tuning.threads>();
  }

  /// Flags the items that reach no further than the pivot.
  __device__ flag_set read_flags(index first, index end, drawn_item<Key>& pivot) {
    flag_set flags = 0;
#pragma unroll 1
    for (int slot = 0; first < end; slot += batch::slots, first += batch::size) {
      const int pivot_place = static_cast<int>(clamped<index>(pivot.position - first, -1, batch::size));
      unsigned bits = 0;
      batch::read(keys, first, end, [&](int own, Key key) {
        bits |= detail::precedes(less, key, pivot.key, batch::place_of(own) <= pivot_place) ? 1U << own : 0;
      });
      flags |= flag_set{bits} << slot;
    }
    return flags;
  }

  /// Notes a warp's flagged items, row by row, if there is room. Returns their number.
  __device__ unsigned note_finds(flag_set flags, index first, unsigned warp, unsigned earlier) const {
    const unsigned count =
        warp_total(__popcll(static_cast<status_word>(flags)) + __popcll(static_cast<status_word>(flags >> 64)));
    if (count == 0) return 0;
    const auto at = static_cast<index>(gpu::from_lane(lane_id() == 0 ? atomicAdd(&state->found, count) : 0, 0));
    if (at + count > plan.capacity) return count;
#pragma unroll 1
    for (unsigned row = 0, done = 0; done < count; row += batch::run, flags >>= batch::run) {
      int bits = static_cast<int>(flags) & ((1 << batch::run) - 1);
      if (!__any_sync(all_lanes, bits != 0)) continue;
      // Ballots, since shuffles would queue behind the other warps' loads.
      unsigned rank = done;
#pragma unroll
      for (int weight = 1; weight <= batch::run; weight *= 2) {
        const unsigned lanes = __ballot_sync(all_lanes, (__popc(bits) & weight) != 0);
        rank += weight * count_before(lanes);
        done += weight * __popc(lanes);
      }
      for (; bits != 0; ++rank, bits &= bits - 1)
        finds[at + rank] = {first + (batch::place_of(row) + __ffs(bits) - 1), warp, earlier + rank};
    }
    return count;
  }

  template <int Threads>
  __device__ void add_up_blocks() const {
    const unsigned each = (gridDim.x + Threads - 1) / Threads, first = threadIdx.x * each,
                   end = smaller(first + each, gridDim.x);
    index sum = 0;
#pragma unroll 4
    for (unsigned block = first; block < end; ++block) sum += before_block[block];
    sum = gpu::sum_over_block<Threads, index>(sum).before;
#pragma unroll 4
    for (unsigned block = first; block < end; ++block) {
      const index found = before_block[block];
      before_block[block] = sum;
      sum += found;
    }
  }
};

/// Lists the finds in order. After a lottery that has failed, one thread starts over.
template <class Shortlist>
struct list_finds_kernel : Shortlist {
  template <tile_tuning Tuning>
  __device__ void run() {
    await_previous_kernel();
    const auto& [keys, length, less, plan, list, sink, state, finds, before_block, before_warp, counters] =
        static_cast<Shortlist&>(*this);
    const index n = count_of(length), thread = index{blockIdx.x} * Tuning.threads + threadIdx.x;
    if (n <= plan.capacity) {
      if (thread < n) list[thread] = thread;
      if (thread == 0) sink(n);
    } else if (const auto found = static_cast<index>(state->found); plan.has_worked(found)) {
      if (thread >= found) return;
      const auto [position, warp, rank] = finds[thread];
      list[before_block[warp / (Tuning.threads / warp_size)] + before_warp[warp] + rank] = position;
      if (thread == 0) sink(found);
    } else if (thread == 0) {
      detail::shortlist_by_heap(keys, n, plan.k, less, list);
      sink(plan.k);
    }
  }
};

template <class Selector, class Context, class Keys, class Length, class Less, class Sink>
void shortlist(const Context& context, Keys keys, Length length, Less less, lottery plan, index* list, Sink sink) {
  const index n = bound_of(length);
  const launcher<tuned<Context, Selector>> launch("top_k", context.options, n);
  const int warps = launch.tuning.threads / warp_size;
  // Several waves of blocks keep spans short, for inputs whose finds lie side by side.
  const index wave = launch.resident_blocks(divide_up(n, launch.tuning.tile()));
  const index blocks = wave * clamped<index>(n / (wave * launch.tuning.tile() * 16), 1, 8);
  using Shortlist = shortlist_kernel<Keys, Length, Less, Sink>;
  Shortlist sift{keys, length, less, plan, list, sink};
  const laid_out_scratch memory(context, [&](scratch_cutter& scratch) {
    sift.state = scratch.take<lottery_state<value_t<Keys>>>(1);
    sift.finds = scratch.take<ranked_find>(plan.capacity);
    sift.before_block = scratch.take<index>(blocks);
    sift.before_warp = scratch.take<unsigned>(blocks * warps);
  });
  const control_lease control(context, launch.device, 0);
  sift.counters = control.view().counters;

  lottery_kernel<Keys, Length, Less> hold{keys, length, less, plan, sift.state, lottery_phase::draw};
  launch(divide_up(lottery::groups, warps), hold);
  hold.phase = lottery_phase::rank;
  launch(divide_up(lottery::groups, warps), hold, 0, kernel_start::early);
  // A single wave fills the device evenly however early it starts.
  launch(blocks, sift, 0, blocks == wave ? kernel_start::early : kernel_start::after_previous);
  launch(divide_up(plan.capacity, launch.tuning.threads), list_finds_kernel<Shortlist>{sift}, 0, kernel_start::early);
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD

template <>
struct impel::steps::shortlist_step<impel::cuda::backend> {
  template <class Context, class Keys, class... Rest>
  static void run(const Context& context, Keys keys, Rest... rest) {
    gpu::shortlist<gpu::shortlist_selector<Keys>>(context, keys, rest...);
  }
};
