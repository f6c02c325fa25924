// The stable passes of a large radix sort, all in one launch. A block orders its tile by digit in shared memory, looks
// back for how many items of each digit come before it, and writes each digit's items as one run.
#pragma once

#include <impel/cuda/radix_sort/plan.cuh>
#include <impel/cuda/tiles/tile_queue.cuh>

namespace impel::detail::gpu::radix::inline IMPEL_BUILD {

/// Large tiles make long runs, and a pass is limited by the stores that cover only part of a memory sector.
/// Records that are split over several arrays have shorter runs, so they get one large block rather than two.
template <class Buffers>
struct radix_pass_selector {
  using tuning =
      cuda::radix_sort_tuning<typename Buffers::Key, typename tuning_value<decltype(Buffers::Own::values)>::type>;

  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture built_for) const {
    constexpr int words = Buffers::Record::words;
    const int threads = built_for >= 80 && (Buffers::is_whole || Buffers::Own::has_values) ? 1024 : 512;
    return {.threads = threads,
            .items = words == 1 ? 28 : 40 / words,
            .min_blocks = built_for >= 80 ? 1024 / threads : 1,
            .prefetch_percent = 4};
  }

  template <tile_tuning Tuning>
  static consteval shared_use admit() {
    static_assert(Tuning.threads >= digit_count,
                  "impel: a radix sort's tuning needs at least 256 threads, one for each digit");
    return {digit_count * (Tuning.threads / warp_size * sizeof(unsigned) + 2 * sizeof(index)),
            Tuning.threads * sizeof(typename Buffers::Record)};
  }
};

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

template <class Buffers, class Order, class Length>
struct radix_pass_kernel {
  using Record = typename Buffers::Record;

  Buffers buffers;
  Order order;
  Length length;
  radix_plan* plan;
  status_word* status;
  int rows, prefetch_bytes;

  /// The queue holds the tiles of one pass after another.
  template <tile_tuning Tuning>
  __device__ void run() {
    await_previous_kernel();
    __shared__ status_word starts[digit_count];
    const index n = count_of(length);
    const auto tiles = static_cast<unsigned>(divide_up(n, Tuning.threads * rows));
    const unsigned needed = plan->needed_passes();
    if (needed == 0) return;
    tile_queue queue(&plan->tickets, index{tiles} * __popc(needed));
#pragma unroll 1
    for (unsigned left = needed, earlier = 0; left != 0 && queue.has_tile(); left &= left - 1, earlier += tiles) {
      if (queue.tile() >= earlier + tiles) continue;
      const int pass = __ffs(static_cast<int>(left)) - 1;
      while (threadIdx.x == 0 && load_acquire(&plan->finished_tiles) < earlier) {
      }
      const status_word start = gpu::sum_over_block<Tuning.threads, status_word>(
                                    threadIdx.x < digit_count ? plan->totals[pass][threadIdx.x] : 0)
                                    .before;
      if (threadIdx.x < digit_count) starts[threadIdx.x] = start;

      const side from = plan->side_before(pass);
      const int shift = plan->low_bits + pass * digit_bits;
      unsigned finished = 0;
      for (; queue.tile() < earlier + tiles; queue.advance(), ++finished)
        sort_tile<Tuning>(queue.tile() - earlier, n, pass, from, shift, starts, earlier == 0);
      __syncthreads();
      if (threadIdx.x == 0) {
        fence_acquire_release();
        atomicAdd(&plan->finished_tiles, finished);
      }
    }
  }

  template <tile_tuning Tuning>
  __device__ void sort_tile(unsigned tile, index n, int pass, side from, int shift, const status_word* starts,
                            bool is_first_pass) const {
    constexpr int warps = Tuning.threads / warp_size;
    extern __shared__ uint4 dynamic_shared[];
    __shared__ unsigned cursor[warps][digit_count];
    __shared__ index shift_of[digit_count];  // From a place in the ordered tile to one in the output.

    const int thread = static_cast<int>(threadIdx.x), size = Tuning.threads * rows;
    const index first = index{tile} * size;
    const int count = count_from(first, size, n);
    auto* const staged = reinterpret_cast<Record*>(dynamic_shared);
    unsigned* const my_cursor = cursor[warp_id()];

    // A warp takes neighbouring rows of 32, so the order of warps, rows and lanes is that of the items.
    const int start = warp_id() * rows * warp_size + lane_id();
    const int my_rows = smaller((count - start + warp_size - 1) >> 5, rows);
    Record item[Tuning.items];
    buffers.on(from, [&](const auto& records) {
      const auto mine = records.from(first + start);
#pragma unroll
      for (int row = 0; row < Tuning.items; ++row) item[row] = row < my_rows ? mine.load(row * warp_size) : Record{};
      records.prefetch(first, size, n, prefetch_bytes);
    });

#pragma unroll
    for (int digit = 0; digit < digit_count; digit += warp_size) my_cursor[digit + lane_id()] = 0;
    __syncwarp();
#pragma unroll
    for (int row = 0; row < Tuning.items; ++row) {
      if (row < my_rows) atomicAdd(&my_cursor[digit_at(order(item[row]), shift)], 1);
    }
    __syncthreads();

    // Thread d looks after digit d. It publishes early, so that later tiles have the count when they come to ask.
    const bool has_digit = thread < digit_count;
    const digit_chain chain(status, tile, thread, pass);
    unsigned of_digit = 0;
    if (has_digit) {
#pragma unroll
      for (int warp = 0; warp < warps; ++warp) of_digit += cursor[warp][thread];
      chain.publish_total(of_digit);
    }
    const unsigned digit_start = gpu::sum_over_block<Tuning.threads>(of_digit).before;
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

    asm volatile("" : "+r"(shift));  // Digits are cheaper to work out again than to keep in registers.
    if (Buffers::template ties_are_identical<Order> && is_first_pass) {  // There is no order yet to keep.
#pragma unroll
      for (int row = 0; row < Tuning.items; ++row) {
        if (row < my_rows) staged[atomicAdd(&my_cursor[digit_at(order(item[row]), shift)], 1)] = item[row];
      }
    } else {
#pragma unroll
      for (int row = 0; row < Tuning.items; ++row) {
        if (row % 4 == 0 && row >= rows) break;
        // Lanes with no record come after all that have one, so they upset no rank that is used.
        const unsigned digit = row < my_rows ? digit_at(order(item[row]), shift) : 0,
                       same = gpu::lanes_with_same<digit_bits>(digit);
        const unsigned at = my_cursor[digit] + count_before(same);
        __syncwarp();
        if (same >> lane_id() == 1) my_cursor[digit] = at + 1;
        __syncwarp();
        if (row < my_rows) staged[at] = item[row];
      }
    }

    if (has_digit) shift_of[thread] = static_cast<index>(starts[thread]) + chain.count_before(of_digit) - digit_start;
    __syncthreads();

    buffers.on(opposite(from), [&](const auto& records) {
#pragma unroll 4
      for (int i = thread; i < count; i += Tuning.threads) {
        const Record ordered = staged[i];
        records.store(shift_of[digit_at(order(ordered), shift)] + i, ordered);
      }
    });
  }
};

}  // namespace impel::detail::gpu::radix::inline IMPEL_BUILD
