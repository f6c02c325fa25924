// The last phase of a large radix sort. It sorts the groups that the passes left, as many at a time as fit in a tile,
// and leaves all records in the caller's ranges.
#pragma once

#include <impel/cuda/merge/path.cuh>
#include <impel/cuda/radix_sort/plan.cuh>

namespace impel::detail::gpu::radix::inline IMPEL_BUILD {

/// Each block of the last phase takes a stretch of whole groups. A launch of its own finds where those start, since
/// records do not hold still while they are sorted.
enum class finish_task { find_stretches, sort_stretches };

template <class Buffers, class Order, class Length>
struct radix_finish_kernel {
  using Record = typename Buffers::Record;
  using Bits = typename Order::Bits;
  static constexpr int batch = clamped(10 / Record::words, 1, 8);

  Buffers buffers;
  Order order;
  Length length;
  const radix_plan* plan;
  index* stretch_starts;
  int stretches, rows;
  finish_task task;

  template <tile_tuning Tuning>
  __device__ void run() {
    await_previous_kernel();
    const index n = count_of(length);
    const side from = plan->side_before(max_passes);
    const bool has_groups = plan->is_shuffled() && plan->low_bits_vary != 0;
    if (task == finish_task::find_stretches) {
      const index stretch = index{blockIdx.x} * (Tuning.threads / warp_size) + warp_id(),
                  nominal = n * stretch / stretches;
      if (!has_groups || stretch > stretches) return;
      const index start = nominal == 0 ? 0 : end_of_group(from, nominal - 1, n);
      if (lane_id() == 0) stretch_starts[stretch] = start;
    } else if (has_groups) {
      sort_stretch<Tuning>(from, stretch_starts[blockIdx.x], stretch_starts[blockIdx.x + 1]);
    } else if (plan->disorder == radix_plan::not_sorted) {
      reverse<Tuning.threads>(n);
    } else if (from == side::spare) {
      copy_home<Tuning.threads>(n);
    }
  }

  /// Calls `move(at)` for batches of positions `at(i)` below `n`, which may repeat within a batch.
  template <int Threads, class Move>
  __device__ static void in_batches(index n, Move move) {
#pragma unroll 1
    for (index first = index{blockIdx.x} * batch * Threads + threadIdx.x; first < n;
         first += index{gridDim.x} * batch * Threads) {
      const int left = count_from(first, batch * Threads, n);
      move([&](int i) { return first + (i * Threads < left ? i * Threads : 0); });
    }
  }

  template <int Threads>
  __device__ void reverse(index n) const {
    in_batches<Threads>(n / 2, [&](auto at) {
      Record front[batch], back[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i) front[i] = buffers.own.load(at(i)), back[i] = buffers.own.load(n - 1 - at(i));
#pragma unroll
      for (int i = 0; i < batch; ++i) buffers.own.store(at(i), back[i]), buffers.own.store(n - 1 - at(i), front[i]);
    });
  }

  template <int Threads>
  __device__ void copy_home(index n) const {
    in_batches<Threads>(n, [&](auto at) {
      Record item[batch];
#pragma unroll
      for (int i = 0; i < batch; ++i) item[i] = buffers.spare.load(at(i));
#pragma unroll
      for (int i = 0; i < batch; ++i) buffers.own.store(at(i), item[i]);
    });
  }

  __device__ index end_of_group(side from, index member, index limit) const {
    const int low_bits = plan->low_bits;
    const Bits group = order(buffers.load(from, member)) >> low_bits;
    index end = member + 1;
    // Groups are short, and far reads are slow.
#pragma unroll 1
    for (index reach = 32 * 1024, high = end; end == high && end < limit; reach *= 32) {
      high = smaller(limit, end + reach);
      end =
          gpu::warp_first_where(end, high, [&](index i) { return order(buffers.load(from, i)) >> low_bits != group; });
    }
    return end;
  }

  template <tile_tuning Tuning>
  __device__ void sort_stretch(side from, index first, index last) const {
    const block_sorter<Buffers, Order, Tuning.threads, Tuning.items> sorter(order, rows);
    const int low_bits = plan->low_bits, capacity = sorter.capacity();
    // A group that is larger than a tile is sorted a tile at a time, on the side from which merges will bring it home.
    index large_first = 0, large_last = 0;
    side to = side::own;
    while (first < last) {
      const bool in_large = first < large_last;
      int count = count_from(first, capacity, in_large ? large_last : last);
      buffers.on(from, [&](const auto& records) {
        const auto mine = records.from(first);
        sorter.stage(count, [&](int i) { return mine.load(i); });
        records.prefetch(first, capacity, last, capacity * Record::bytes);
      });
      if (!in_large && first + count < last) {
        const Bits cut_group = sorter.key_at(count - 1) >> low_bits;
        count = gpu::warp_first_where(0, count - 1, [&](int i) { return sorter.key_at(i) >> low_bits == cut_group; });
        if (count == 0) {
          large_first = first, large_last = end_of_group(from, first, last), count = capacity;
          for (index run = capacity; run < large_last - large_first; run *= 2) to = opposite(to);
        }
      }
      sorter.sort(count, [&](int rank, const Record& item, int /*slot*/) { buffers.store(to, first + rank, item); });
      first += count;
      if (first != large_last) continue;
      for (index run = capacity; run < large_last - large_first; run *= 2, to = opposite(to))
        merge_runs(to, large_first, large_last, run);
    }
  }

  /// Merges pairs of sorted runs onto the other side.
  __device__ void merge_runs(side from, index first, index last, index run) const {
    constexpr int share = 16;
    const auto less_at = [&](index i, index j) { return order(buffers.load(from, i)) < order(buffers.load(from, j)); };
#pragma unroll 1
    for (index pair = first, out = first + threadIdx.x * share; out < last; out += blockDim.x * share) {
      while (out >= pair + 2 * run) pair += 2 * run;
      gpu::merge_share(
          pair, smaller(pair + run, last), smaller(pair + 2 * run, last), out, share, less_at,
          [&](int i, index source) { buffers.store(opposite(from), out + i, buffers.load(from, source)); });
    }
    __syncthreads();
  }
};

}  // namespace impel::detail::gpu::radix::inline IMPEL_BUILD
