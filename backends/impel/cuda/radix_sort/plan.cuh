// The first phase of a large radix sort. A sample tells how many of the top digits leave groups that fit in a tile, or
// that there seem to be so few different keys that some digits tell them all apart.
#pragma once

#include <impel/cuda/radix_sort/block.cuh>
#include <impel/cuda/runtime/control_block.cuh>

namespace impel::detail::gpu::radix::inline IMPEL_BUILD {

inline constexpr int digit_bits = 8, digit_count = 1 << digit_bits, max_passes = 128 / digit_bits;

/// What the phases tell each other. A misleading sample costs only time.
struct radix_plan {
  static constexpr unsigned not_sorted = 1, not_reversed = 2;
  static constexpr int max_known = 256;

  int low_bits;  ///< Which the passes leave to the last phase. Records that agree in all others are a group.
  int known_count;
  unsigned idle_digits;  ///< That decide no order among the known keys. Cleared if there is any other key.
  unsigned disorder;
  unsigned varying_digits;  ///< A bit for each digit above the low bits.
  unsigned low_bits_vary;
  __uint128_t known_keys[max_known];  ///< In order.
  alignas(128) unsigned tickets;
  alignas(128) status_word finished_tiles;  ///< In all passes so far.
  alignas(128) status_word totals[max_passes][digit_count];

  __device__ bool is_shuffled() const { return disorder == (not_sorted | not_reversed); }
  __device__ unsigned needed_passes() const { return is_shuffled() ? varying_digits & ~idle_digits : 0; }
  __device__ side side_before(int pass) const {
    return __popc(needed_passes() & ((1U << pass) - 1)) % 2 == 0 ? side::own : side::spare;
  }
};

template <class Bits>
__device__ unsigned digit_at(Bits key, int shift) {
  return static_cast<unsigned>(key >> shift) % digit_count;
}

template <class Buffers, class Order, class Length>
struct radix_plan_kernel {
  using Record = typename Buffers::Record;
  using Bits = typename Order::Bits;

  Buffers buffers;
  Order order;
  Length length;
  radix_plan* plan;
  int rows, samples;

  template <tile_tuning Tuning>
  __device__ void run() {
    await_previous_kernel();
    const block_sorter<Buffers, Order, Tuning.threads, Tuning.items> sorter(order, rows);
    const auto thread = static_cast<int>(threadIdx.x);
    const index n = count_of(length);
    for (int i = thread; i < int{sizeof(radix_plan) / sizeof(uint4)}; i += Tuning.threads)
      reinterpret_cast<uint4*>(plan)[i] = {};
    if (samples == 0 || n <= 1) return;

    sorter.stage_sample(buffers, samples, n);
    sorter.sort(samples, [&](int rank, const Record& /*item*/, int slot) { sorter.note_rank(slot, rank); });
    sorter.index_ranks(samples);
    const auto key = [&](int rank) { return sorter.key_at(sorter.slot_of(rank)); };
    if (!list_known_keys<Tuning.threads>(key)) choose_low_bits<Tuning.threads>(key, sorter.capacity(), n);
  }

  /// Returns false if the sample has too many different keys.
  template <int Threads, class KeyOfRank>
  __device__ bool list_known_keys(KeyOfRank key) const {
    __shared__ unsigned deciding;
    const int share = (samples + Threads - 1) / Threads, first = static_cast<int>(threadIdx.x) * share;
    const int last = smaller(first + share, samples);
    const auto is_new = [&](int rank) { return rank == 0 || key(rank) != key(rank - 1); };
    int mine = 0;
#pragma unroll 1
    for (int rank = first; rank < last; ++rank) mine += is_new(rank);
    if (threadIdx.x == 0) deciding = 0;
    const block_sums sums = gpu::sum_over_block<Threads>(mine);
    const auto count = static_cast<int>(sums.total);
    if (count > smaller(samples / 12, int{radix_plan::max_known})) return false;
#pragma unroll 1
    for (int rank = first, at = static_cast<int>(sums.before); rank < last; ++rank) {
      if (!is_new(rank)) continue;
      plan->known_keys[at++] = key(rank);
      if (rank > 0) atomicOr(&deciding, 1U << (radix::bit_width(key(rank) ^ key(rank - 1)) - 1) / digit_bits);
    }
    __syncthreads();
    if (threadIdx.x == 0) plan->known_count = count, plan->idle_digits = ~deciding;
    return true;
  }

  template <int Threads, class KeyOfRank>
  __device__ void choose_low_bits(KeyOfRank key, int capacity, index n) const {
    const auto thread = static_cast<int>(threadIdx.x);
    // If groups fill half a tile on average, about `allowed` neighbours in the sample share one. And a group that
    // holds `too_many` samples may well not fit, which costs more than one more pass does.
    const float per_tile = static_cast<float>(capacity) * static_cast<float>(samples) / static_cast<float>(n);
    const auto allowed = static_cast<int>(static_cast<float>(samples) * __fdividef(per_tile, 4 + per_tile));
    const int too_many = 5 + static_cast<int>(per_tile), top = radix::bit_width(key(0) ^ key(samples - 1));

    // Entry p is about the groups that p + 1 passes leave.
    __shared__ int sharing[max_passes + 1];
    __shared__ unsigned overfull, varying;
    if (thread <= max_passes) sharing[thread] = 0;
    if (thread == 0) overfull = varying = 0;
    __syncthreads();
    const auto shared_digits = [&](int a, int b) { return (top - radix::bit_width(key(a) ^ key(b))) / digit_bits; };
    unsigned my_overfull = 0, my_varying = 0;
#pragma unroll 1
    for (int rank = thread + 1; rank < samples; rank += Threads) {
      const int shared = shared_digits(rank - 1, rank);
      atomicAdd(&sharing[shared], 1);
      if (rank + 1 >= too_many) my_overfull |= (1U << shared_digits(rank + 1 - too_many, rank)) - 1;
      const Bits differing = key(rank - 1) ^ key(rank);
#pragma unroll 1
      for (int pass = 0; pass * digit_bits < top; ++pass) {
        if (digit_at(differing, larger(top - (pass + 1) * digit_bits, 0)) != 0) my_varying |= 1U << pass;
      }
    }
    atomicOr(&overfull, my_overfull);
    atomicOr(&varying, my_varying);
    __syncthreads();

    if (thread > 0) return;
    // The last phase pays if it replaces two passes, or three if the keys are so skewed that they need several.
    for (int pass = 0, together = samples - 1; __popc(varying >> (pass + 1)) >= (pass < 3 ? 2 : 3); ++pass) {
      together -= sharing[pass];
      if (together <= allowed && (overfull >> pass & 1) == 0) {
        plan->low_bits = top - (pass + 1) * digit_bits;
        break;
      }
    }
  }
};

}  // namespace impel::detail::gpu::radix::inline IMPEL_BUILD
