// The first phase of a radix sort: one read of the keys counts every digit, and shows which passes are needed.
#pragma once

#include <impel/core/radix_key.h>
#include <impel/cuda/block.cuh>
#include <impel/cuda/control_block.cuh>
#include <impel/cuda/launch.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

inline constexpr int digit_bits = 8, digit_count = 1 << digit_bits;

/// The digits of a key, which kernels handle as its bit pattern.
template <class Key, sort_order Order>
struct radix_digits {
  using Bits = radix_bits_t<Key>;

  /// Passes alternate between two buffers, so a key of one byte gets a second digit that is always zero.
  static constexpr int passes = larger<int>(sizeof(Key), 2);

  __device__ static unsigned digit(Bits key, int pass) {
    using Wide = std::conditional_t<sizeof(Key) <= 4, unsigned, Bits>;
    return static_cast<unsigned>(Wide{detail::ordered_bits<Order, Key>(key)} >> (pass * digit_bits)) % digit_count;
  }

  /// The key that comes last. It fills up a tile, behind any real ones like it.
  __device__ static constexpr Bits last() {
    constexpr auto ones = static_cast<Bits>(~Bits{0}), low = static_cast<Bits>(ones >> 1);
    if (Order == sort_order::ascending) return std::is_signed_v<Key> ? low : ones;
    return std::is_floating_point_v<Key> ? ones : std::is_signed_v<Key> ? static_cast<Bits>(~low) : Bits{0};
  }
};

struct radix_plan {
  index starts[8][digit_count];  ///< Where each digit's items go, in each pass.
  unsigned needed_passes;        ///< A bit for each. Their number is even, so that the keys end where they began.
  unsigned tickets;
};

struct radix_count_selector {
  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture /*unused*/) const {
    return {.threads = 1024, .items = 16};
  }
};

template <class Digits, class Length>
struct radix_count_kernel {
  static constexpr int bins = Digits::passes * digit_count;

  const typename Digits::Bits* keys;
  Length length;
  radix_plan* plan;
  status_word* status;  ///< Of the passes, which this kernel clears for them.
  index status_words;
  zeroed_counters* counters;
  int copies;  ///< Of each bin. With 32, no two lanes ever meet in a bank.

  template <tile_tuning Tuning>
  __device__ void run() {
    extern __shared__ uint4 dynamic_shared[];
    auto* const counts = reinterpret_cast<unsigned*>(dynamic_shared);
    const int thread = static_cast<int>(threadIdx.x);
    const index n = count_of(length), stride = index{gridDim.x} * Tuning.threads,
                rank = index{blockIdx.x} * Tuning.threads + thread;
    for (int i = thread; i < bins * copies; i += Tuning.threads) counts[i] = 0;
    for (index i = rank; i < status_words; i += stride) status[i] = 0;
    __syncthreads();

    unsigned* const mine = counts + (thread & (copies - 1));
    const auto count_key = [&](typename Digits::Bits key) {
#pragma unroll
      for (int pass = 0; pass < Digits::passes; ++pass)
        atomicAdd(mine + (pass * digit_count + Digits::digit(key, pass)) * copies, 1);
    };
#pragma unroll 1
    for (index first = index{blockIdx.x} * Tuning.tile(); first < n; first += stride * Tuning.items) {
      const int count = count_from(first, Tuning.tile(), n);
      typename Digits::Bits key[Tuning.items];
#pragma unroll
      for (int i = 0; i < Tuning.items; ++i)
        key[i] = i * Tuning.threads + thread < count ? keys[first + i * Tuning.threads + thread] : 0;
#pragma unroll
      for (int i = 0; i < Tuning.items; ++i) {
        if (i * Tuning.threads + thread < count) count_key(key[i]);
      }
    }
    __syncthreads();

    for (int bin = thread; bin < bins; bin += Tuning.threads) {
      status_word total = 0;
      for (int copy = 0; copy < copies; ++copy) total += counts[bin * copies + ((copy + thread) & (copies - 1))];
      if (total > 0) atomicAdd(&counters->totals[bin], total);
    }
    if (is_last_to_finish(counters)) write_plan(n);
  }

  /// A warp takes a pass, and a lane eight of its digits. A pass in which all keys have the same digit is not needed.
  __device__ void write_plan(index n) const {
    constexpr int each = digit_count / warp_size;
    __shared__ unsigned needed;
    if (threadIdx.x == 0) needed = plan->tickets = 0;
    __syncthreads();
    if (const int pass = warp_id(); pass < Digits::passes) {
      index count[each], sum = 0;
#pragma unroll
      for (int i = 0; i < each; ++i)
        sum += count[i] =
            static_cast<index>(atomicExch(&counters->totals[pass * digit_count + lane_id() * each + i], 0));
      add op;
      index start = gpu::warp_inclusive_scan(sum, op) - sum;
      bool splits = false;
#pragma unroll
      for (int i = 0; i < each; ++i) {
        plan->starts[pass][lane_id() * each + i] = start;
        start += count[i];
        splits = splits || (count[i] > 0 && count[i] < n);
      }
      if (splits) atomicOr(&needed, 1U << pass);
    }
    __syncthreads();
    if (threadIdx.x == 0) plan->needed_passes = __popc(needed) % 2 == 0 ? needed : needed | (needed + 1);
  }
};

template <class Digits, class Context, class Length>
void count_digits(const Context& context, const typename Digits::Bits* keys, Length length, radix_plan* plan,
                  status_word* status, index status_words) {
  const index n = bound_of(length);
  const launcher<radix_count_selector> launch("sort", context.options, n);
  const index tiles = divide_up(n, launch.tuning.tile()), blocks = smaller<index>(tiles, launch.device.multiprocessors);
  constexpr int bytes_per_copy = Digits::passes * digit_count * sizeof(unsigned);
  int copies = 1;
  while (copies < warp_size && copies < tiles / blocks &&
         2 * copies * bytes_per_copy < launch.device.shared_bytes - 4096)
    copies *= 2;
  const control_lease control(context, launch.device, 0);
  launch(blocks,
         radix_count_kernel<Digits, Length>{keys, length, plan, status, status_words, control.view().counters, copies},
         copies * bytes_per_copy);
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD
