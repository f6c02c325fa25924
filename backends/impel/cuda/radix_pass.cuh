// One stable pass of a radix sort. A block orders its tile by digit in shared memory, looks back for how many items of
// each digit come before it, and writes each digit's items as one run.
#pragma once

#include <impel/cuda/radix_count.cuh>
#include <impel/cuda/tile.cuh>
#include <impel/cuda/tile_queue.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

template <class Value>
inline constexpr int value_bytes = std::is_same_v<Value, no_values> ? 0 : sizeof(Value);

/// Large tiles make long runs, and a pass is limited by the stores that cover only part of a memory sector.
template <class Bits, class Value>
struct radix_pass_selector {
  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture built_for) const {
    return {.threads = 512,
            .items = sizeof(Bits) <= 4 ? 28 : 16,
            .min_blocks = built_for >= 80 ? 2 : 1,
            .prefetch_percent = 4};
  }
};

/// An array and the scratch that passes move it to and from.
template <class T>
struct buffer_pair {
  T* own;
  T* spare;

  __device__ T* operator[](bool in_spare) const { return in_spare ? spare : own; }
};

/// The lanes whose digit equals this one's. A ballot for each bit is faster than `match.any`.
__device__ inline unsigned lanes_with(unsigned digit) {
  unsigned same = all_lanes;
#pragma unroll
  for (int bit = 0; bit < digit_bits; ++bit) {
    unsigned agreeing = 0;
    asm volatile(
        "{ .reg .pred set; setp.ne.u32 set, %1, 0; vote.sync.ballot.b32 %0, set, 0xffffffff; @!set not.b32 %0, %0; }"
        : "=r"(agreeing)
        : "r"(digit & 1U << bit));
    same &= agreeing;
  }
  return same;
}

/// The look-back of one digit in one pass. Each thread runs its own, so unlike `look_back` it uses no collectives.
class digit_chain {
 public:
  __device__ digit_chain(status_word* status, unsigned tile, unsigned digit, int pass)
      : mine_(status + index{tile} * digit_count + digit), tile_(tile), total_tag_(2 * pass + 2) {}

  __device__ void publish_total(unsigned count) const { store_relaxed(mine_, tagged(total_tag_, count)); }

  __device__ index count_before(unsigned count) const {
    constexpr int window = 8;
    status_word sum = 0;
    bool closed = false;
    for (unsigned next = 1; !closed;) {
      status_word seen[window];
#pragma unroll
      for (int i = 0; i < window; ++i)
        seen[i] = next + i <= tile_ ? load_relaxed(mine_ - index{next + i} * digit_count) : tagged(total_tag_ + 1, 0);
      bool unbroken = true;
#pragma unroll
      for (const status_word word : seen) {
        const auto tag = static_cast<unsigned>(word >> count_bits);
        unbroken = unbroken && !closed && tag >= total_tag_;
        if (!unbroken) continue;
        sum += word;
        closed = tag > total_tag_;
        ++next;
      }
    }
    sum &= (status_word{1} << count_bits) - 1;
    store_relaxed(mine_, tagged(total_tag_ + 1, sum + count));
    return static_cast<index>(sum);
  }

 private:
  static constexpr int count_bits = 56;

  __device__ static status_word tagged(unsigned tag, status_word count) {
    return status_word{tag} << count_bits | count;
  }

  status_word* mine_;
  unsigned tile_;
  unsigned total_tag_;  ///< One more marks a prefix. Earlier passes left smaller ones.
};

/// Without a `plan` there is one tile, which takes all the passes in place.
template <class Digits, class Value, class Length>
struct radix_pass_kernel {
  using Bits = typename Digits::Bits;
  static constexpr bool has_values = value_bytes<Value> > 0;

  buffer_pair<Bits> keys;
  buffer_pair<Value> values;
  Length length;
  const radix_plan* plan;
  status_word* status;
  unsigned* tickets;
  int first_pass, end_pass, rows, prefetch_bytes;

  template <tile_tuning Tuning>
  __device__ void run() {
    const unsigned needed = plan ? plan->needed_passes : 0;
    if (plan && (needed >> first_pass & 1) == 0) return;
    const bool from_spare = __popc(needed & ((1U << first_pass) - 1)) % 2 == 1, to_spare = plan && !from_spare;
    const index n = count_of(length);
    for (tile_queue queue(tickets, divide_up(n, Tuning.threads * rows)); queue.has_tile(); queue.advance()) {
#pragma unroll 1
      for (int pass = first_pass; pass < end_pass; ++pass) {
        if (pass > first_pass) __syncthreads();
        sort_tile<Tuning>(queue, n, pass, from_spare, to_spare);
      }
    }
  }

  template <tile_tuning Tuning>
  __device__ void sort_tile(tile_queue& queue, index n, int pass, bool from_spare, bool to_spare) const {
    constexpr int warps = Tuning.threads / warp_size;
    extern __shared__ uint4 dynamic_shared[];
    __shared__ unsigned cursor[warps][digit_count];
    __shared__ index shift_of[digit_count];  // From a place in the ordered tile to one in the output.

    const int thread = static_cast<int>(threadIdx.x), size = Tuning.threads * rows;
    const index first = index{queue.tile()} * size;
    const int count = count_from(first, size, n);

    auto* const staged_keys = reinterpret_cast<Bits*>(dynamic_shared);
    auto* const staged_values = reinterpret_cast<Value*>(staged_keys + size);
    unsigned* const my_cursor = cursor[warp_id()];

    // A warp takes neighbouring rows of 32, so the order of warps, rows and lanes is that of the items.
    const int start = warp_id() * rows * warp_size + lane_id(),
              left = smaller(count - start, rows * warp_size - lane_id());
    const Bits* const my_keys = keys[from_spare] + first + start;
    Bits key[Tuning.items];
#pragma unroll
    for (int row = 0; row < Tuning.items; ++row)
      key[row] = row * warp_size < left ? my_keys[row * warp_size] : Digits::last();
    if constexpr (has_values) gpu::prefetch_lines(values[from_spare] + first, count);
    gpu::prefetch_ahead(first, size, n, prefetch_bytes, keys[from_spare]);

#pragma unroll
    for (int digit = 0; digit < digit_count; digit += warp_size) my_cursor[digit + lane_id()] = 0;
    __syncwarp();
#pragma unroll
    for (int row = 0; row < Tuning.items; ++row) {
      if (row < rows) atomicAdd(&my_cursor[Digits::digit(key[row], pass)], 1);
    }
    __syncthreads();

    // Thread d looks after digit d. It publishes early, so that later tiles have the count when they come to ask.
    const bool has_digit = thread < digit_count;
    const digit_chain chain(status, queue.tile(), thread, pass);
    unsigned of_digit = 0;
    if (has_digit) {
#pragma unroll
      for (int warp = 0; warp < warps; ++warp) of_digit += cursor[warp][thread];
      if (plan) chain.publish_total(of_digit);
    }
    const unsigned digit_start =
        gpu::block_exclusive_sum<Tuning.threads>(of_digit, [](unsigned /*total*/) { return 0U; });
    if (has_digit) {
      unsigned at = digit_start;
#pragma unroll
      for (int warp = 0; warp < warps; ++warp) {
        const unsigned of_warp = cursor[warp][thread];
        cursor[warp][thread] = at;
        at += of_warp;
      }
    }
    __syncthreads();

    const Value* const my_values = has_values ? values[from_spare] + first + start : nullptr;
#pragma unroll
    for (int row = 0; row < Tuning.items; ++row) {
      if (row >= rows) break;
      const unsigned digit = Digits::digit(key[row], pass), same = lanes_with(digit);
      const unsigned at = my_cursor[digit] + count_before(same);
      __syncwarp();
      if (same >> lane_id() == 1) my_cursor[digit] = at + 1;
      __syncwarp();
      staged_keys[at] = key[row];
      if constexpr (has_values) {
        if (row * warp_size < left) gpu::copy_to_shared(staged_values + at, my_values + row * warp_size);
      }
    }

    if (has_digit)
      shift_of[thread] = plan ? plan->starts[pass][thread] + chain.count_before(of_digit) - digit_start : 0;
    await_tiles();

    Bits* const keys_out = keys[to_spare];
    Value* const values_out = values[to_spare];
#pragma unroll 4
    for (int i = thread; i < count; i += Tuning.threads) {
      const Bits ordered = staged_keys[i];
      const index position = shift_of[Digits::digit(ordered, pass)] + i;
      keys_out[position] = ordered;
      if constexpr (has_values) values_out[position] = staged_values[i];
    }
  }
};

}  // namespace impel::detail::gpu::inline IMPEL_BUILD
