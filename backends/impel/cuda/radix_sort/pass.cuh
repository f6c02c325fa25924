// The stable passes of a large radix sort, all in one launch. A block orders its tile by digit in shared memory, looks
// back for how many items of each digit come before it, and writes each digit's items as one run.
#pragma once

#include <impel/cuda/radix_sort/plan.cuh>
#include <impel/cuda/tiles/tile_queue.cuh>

namespace impel::detail::gpu::radix::inline IMPEL_BUILD {

/// Large tiles make long runs, and a pass is limited by the stores that cover only part of a memory sector.
/// Two blocks hide each other's waits, but wide records have so short runs that they get one large block instead.
template <class Buffers>
struct radix_pass_selector {
  using tuning =
      cuda::radix_sort_tuning<typename Buffers::Key, typename tuning_value<decltype(Buffers::Own::values)>::type>;

  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture built_for) const {
    constexpr int words = Buffers::Record::words;
    if (built_for >= 80 && words <= 2) return {.threads = 384, .items = words == 1 ? 34 : 22, .min_blocks = 2};
    const int threads = built_for >= 80 && (Buffers::is_whole || Buffers::Own::has_values) ? 1024 : 512;
    return {.threads = threads,
            .items = words == 1 ? 28 : 40 / words,
            .min_blocks = built_for >= 80 ? 1024 / threads : 1,
            .prefetch_percent = words == 3 ? 7 : 10};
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

/// What a block knows of its pass. It is in shared memory, since the records need the registers.
struct pass_state {
  status_word starts[digit_count];  ///< Of each digit in the output.
  index shift_of[digit_count];      ///< From a place in the ordered tile to one in the output.
  int number, shift;
  side from;
  unsigned first_tile, end_tile;  ///< In the queue.
  unsigned tiles_taken;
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
    __shared__ pass_state pass;
    const auto tiles = static_cast<unsigned>(divide_up(count_of(length), Tuning.threads * rows));
    for (tile_queue queue(&plan->tickets, index{tiles} * __popc(plan->needed_passes())); queue.has_tile();) {
      begin_pass<Tuning.threads>(pass, queue.tile() / tiles, tiles);
      Record item[Tuning.items];
      for (; queue.tile() < pass.end_tile; queue.advance()) {
        const unsigned tile = queue.tile() - pass.first_tile;
        const int count = count_in<Tuning.threads>(tile);
        load<Tuning>(pass, tile, count, item);
        stage<Tuning>(pass, tile, count, item);
        __syncthreads();
        store<Tuning.threads>(pass, count);
      }
      __syncthreads();
      if (threadIdx.x == 0) {
        fence_acquire_release();
        atomicAdd(&plan->finished_tiles, pass.tiles_taken);
      }
    }
  }

  /// Waits for the earlier passes to end.
  template <int Threads>
  __device__ void begin_pass(pass_state& pass, unsigned earlier_passes, unsigned tiles) const {
    unsigned left = plan->needed_passes();
#pragma unroll 1
    for (unsigned i = 0; i < earlier_passes; ++i) left &= left - 1;
    const int number = __ffs(static_cast<int>(left)) - 1;
    const status_word total = threadIdx.x < digit_count ? plan->totals[number][threadIdx.x] : 0;
    if (threadIdx.x == 0) {
      pass.number = number;
      pass.shift = plan->low_bits + number * digit_bits;
      pass.from = plan->side_before(number);
      pass.first_tile = earlier_passes * tiles;
      pass.end_tile = pass.first_tile + tiles;
      pass.tiles_taken = 0;
      while (load_acquire(&plan->finished_tiles) < pass.first_tile) {
      }
    }
    const status_word start = gpu::sum_over_block<Threads, status_word>(total).before;
    if (threadIdx.x < digit_count) pass.starts[threadIdx.x] = start;
  }

  __device__ static Record* staged() {
    extern __shared__ uint4 dynamic_shared[];
    return reinterpret_cast<Record*>(dynamic_shared);
  }

  template <int Threads>
  __device__ int count_in(unsigned tile) const {
    return count_from(index{tile} * Threads * rows, Threads * rows, count_of(length));
  }

  /// A warp takes neighbouring rows of 32, so the order of warps, rows and lanes is that of the records.
  __device__ int first_of_warp() const { return warp_id() * rows * warp_size; }
  __device__ int own_rows(int count) const {
    return smaller((count - first_of_warp() - lane_id() + warp_size - 1) >> 5, rows);
  }

  template <tile_tuning Tuning>
  __device__ void load(const pass_state& pass, unsigned tile, int count, Record (&item)[Tuning.items]) const {
    const int size = Tuning.threads * rows, my_rows = own_rows(count);
    const index first = index{tile} * size;
    buffers.on(pass.from, [&](const auto& records) {
      const auto mine = records.from(first + first_of_warp() + lane_id());
#pragma unroll
      for (int row = 0; row < Tuning.items; ++row) item[row] = row < my_rows ? mine.load(row * warp_size) : Record{};
      records.prefetch(first, size, count_of(length), prefetch_bytes);
    });
  }

  /// Orders a tile by digit in shared memory, and finds where each digit's run goes.
  template <tile_tuning Tuning>
  __device__ void stage(pass_state& pass, unsigned tile, int count, const Record (&item)[Tuning.items]) const {
    constexpr int warps = Tuning.threads / warp_size;
    __shared__ unsigned cursor[warps][digit_count];
    const int thread = static_cast<int>(threadIdx.x), my_rows = own_rows(count);
    unsigned* const my_cursor = cursor[warp_id()];
    if (thread == 0) ++pass.tiles_taken;

#pragma unroll
    for (int digit = 0; digit < digit_count; digit += warp_size) my_cursor[digit + lane_id()] = 0;
    __syncwarp();
    const int shift = pass.shift;
#pragma unroll
    for (int row = 0; row < Tuning.items; ++row) {
      if (row < my_rows) atomicAdd(&my_cursor[digit_at(order(item[row]), shift)], 1);
    }
    __syncthreads();

    // Thread d looks after digit d. It publishes early, so that later tiles have the count when they come to ask.
    const bool has_digit = thread < digit_count;
    unsigned of_digit = 0;
    if (has_digit) {
#pragma unroll 8
      for (int warp = 0; warp < warps; ++warp) of_digit += cursor[warp][thread];
      digit_chain(status, tile, thread, pass.number).publish_total(of_digit);
    }
    const unsigned digit_start = gpu::sum_over_block<Tuning.threads>(of_digit).before;
    if (has_digit) {
      unsigned at = digit_start;
#pragma unroll 8
      for (int warp = 0; warp < warps; ++warp) {
        const unsigned of_warp = cursor[warp][thread];
        cursor[warp][thread] = at;
        at += of_warp;
      }
      pass.shift_of[thread] = index{of_digit} << 32 | digit_start;  // They wait here, rather than in registers.
    }
    __syncthreads();

    place<Tuning.items>(pass, item, my_rows, my_cursor);

    if (has_digit) {
      const index run = pass.shift_of[thread];
      const index earlier =
          digit_chain(status, tile, thread, pass.number).count_before(static_cast<unsigned>(run >> 32));
      pass.shift_of[thread] = static_cast<index>(pass.starts[thread]) + earlier - static_cast<unsigned>(run);
    }
  }

  /// Puts a warp's records where its cursors say.
  template <int Items>
  __device__ void place(const pass_state& pass, const Record (&item)[Items], int my_rows, unsigned* my_cursor) const {
    const int shift = pass.shift;  // Read anew, since digits are cheaper to work out again than to keep in registers.
    if (Buffers::template ties_are_identical<Order> && pass.first_tile == 0) {  // There is no order yet to keep.
#pragma unroll
      for (int row = 0; row < Items; ++row) {
        if (row < my_rows) staged()[atomicAdd(&my_cursor[digit_at(order(item[row]), shift)], 1)] = item[row];
      }
      return;
    }
#pragma unroll
    for (int row = 0; row < Items; ++row) {
      if (row % 4 == 0 && row >= rows) break;
      // Lanes with no record come after all that have one, so they upset no rank that is used.
      const unsigned digit = row < my_rows ? digit_at(order(item[row]), shift) : 0,
                     same = gpu::lanes_with_same<digit_bits>(digit);
      const unsigned at = my_cursor[digit] + count_before(same);
      __syncwarp();
      if (same >> lane_id() == 1) my_cursor[digit] = at + 1;
      __syncwarp();
      if (row < my_rows) staged()[at] = item[row];
    }
  }

  template <int Threads>
  __device__ void store(const pass_state& pass, int count) const {
    const int shift = pass.shift;
    buffers.on(opposite(pass.from), [&](const auto& records) {
#pragma unroll 4
      for (auto i = static_cast<int>(threadIdx.x); i < count; i += Threads) {
        const Record ordered = staged()[i];
        records.store(pass.shift_of[digit_at(order(ordered), shift)] + i, ordered);
      }
    });
  }
};

}  // namespace impel::detail::gpu::radix::inline IMPEL_BUILD
