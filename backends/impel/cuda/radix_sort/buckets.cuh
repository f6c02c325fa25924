// Sorts up to a few million records in one launch and two trips through memory, whatever their keys.
//
// The first task sorts a sample and publishes splitters. Meanwhile the next ones each sort a tile into scratch, and
// then publish where the splitters cut it. The last ones each gather what lies between two splitters from all the
// tiles, and sort that into its final place. Ties go by position, so that equal keys spread over the buckets like any
// others.
#pragma once

#include <impel/cuda/radix_sort/block.cuh>
#include <impel/cuda/runtime/control_block.cuh>
#include <impel/cuda/tiles/tile_queue.cuh>

namespace impel::detail::gpu::radix::inline IMPEL_BUILD {

/// The longest range for one block, and the longest tile for buckets. Beyond them, the next way is faster.
inline constexpr int longest_single_tile = 6144, longest_bucket_tile = 8192;

/// With so many, the cuts still fit in a control block.
inline constexpr int max_tiles = 240, max_buckets = 511;

template <class Bits>
struct splitter {
  Bits key;
  int position;

  __device__ bool is_reached_by(Bits other, int other_position) const {
    return other > key || (other == key && other_position >= position);
  }
};

/// With one tile, it needs neither scratch nor `control`.
template <class Buffers, class Order, class Length>
struct radix_buckets_kernel {
  using Record = typename Buffers::Record;
  using Bits = typename Order::Bits;
  static constexpr int splitter_words = sizeof(Bits) / 4 + 1;

  Buffers buffers;
  Order order;
  Length length;
  int rows;
  int tiles = 1, buckets = 1, samples_per_bucket = 0;
  control_view control = {};

  /// The control words are a row for each word of a splitter and one for each tile, with a column for each bucket.
  /// A row is written at once, since a line that others are polling is slow to take one store after another.
  IMPEL_HOST_DEVICE int row_words() const { return (buckets + 16) & -16; }
  index control_words() const { return index{splitter_words + tiles} * row_words(); }
  __device__ status_word* splitter_word(int word, int bucket) const {
    return control.words + word * row_words() + bucket;
  }
  __device__ status_word* cut_word(int tile, int bucket) const { return splitter_word(splitter_words + tile, bucket); }

  template <tile_tuning Tuning>
  __device__ void run() {
    const block_sorter<Buffers, Order, Tuning.threads, Tuning.items> sorter(order, rows);
    const auto n = static_cast<int>(count_of(length));
    if (n <= 1) return;
    if (n <= smaller(sorter.capacity(), int{longest_single_tile})) {  // A deferred length may turn out that short.
      if (blockIdx.x > 0) return;
      sorter.stage(n, [&](int i) { return buffers.own.load(i); });
      return sorter.sort(n, [&](int rank, const Record& item, int /*slot*/) { buffers.own.store(rank, item); });
    }
    const int size = (n + tiles - 1) / tiles;
    for (tile_queue queue(&control.counters->tickets, 1 + tiles + buckets); queue.has_tile(); queue.advance()) {
      const auto task = static_cast<int>(queue.tile());
      if (task == 0) {
        choose_splitters(sorter, n);
      } else if (task <= tiles) {
        sort_tile(sorter, task - 1, (task - 1) * size, count_from((task - 1) * size, size, n));
      } else {
        sort_bucket<Tuning>(sorter, task - tiles - 1, size);
      }
    }
  }

  __device__ void publish(status_word* to, unsigned payload) const {
    store_relaxed(to, status_word{2 * control.epoch} << 32 | payload);
  }

  /// Waits for words that lie `stride` apart, and sees all that was released before the last.
  template <int Count>
  __device__ void receive(const status_word* from, int stride, unsigned (&payloads)[Count]) const {
    for (bool complete = false; !complete;) {
      complete = true;
#pragma unroll
      for (int i = 0; i < Count; ++i) {
        const status_word word = i + 1 < Count ? load_relaxed(from + i * stride) : load_acquire(from + i * stride);
        complete &= word >> 32 == 2 * control.epoch;
        payloads[i] = static_cast<unsigned>(word);
      }
    }
  }

  template <class Sorter>
  __device__ void choose_splitters(const Sorter& sorter, int n) const {
    const int samples = buckets * samples_per_bucket;
    sorter.stage_sample(buffers, samples, n);
    __shared__ std::uint16_t chosen[max_buckets];
    sorter.template sort<ties::in_order>(samples, [&](int rank, const Record& /*item*/, int slot) {
      if (rank % samples_per_bucket == 0) chosen[rank / samples_per_bucket] = static_cast<std::uint16_t>(slot);
    });

    const auto bucket = static_cast<int>(threadIdx.x);
    if (bucket >= buckets) return;
    const int slot = chosen[bucket];
    publish(splitter_word(0, bucket), static_cast<unsigned>(sample_position(sorter.origin_of(slot), samples, n)));
#pragma unroll
    for (int word = 1; word < splitter_words; ++word)
      publish(splitter_word(word, bucket), static_cast<unsigned>(sorter.key_at(slot) >> 32 * (word - 1)));
  }

  /// Thread b finds where bucket b starts.
  template <class Sorter>
  __device__ void sort_tile(const Sorter& sorter, int tile, int first, int count) const {
    sorter.stage(count, [&](int i) { return buffers.own.load(first + i); });
    sorter.sort(count, [&](int rank, const Record& item, int slot) {
      buffers.spare.store(first + rank, item);
      sorter.note_rank(slot, rank);
    });
    sorter.index_ranks(count);

    const auto bucket = static_cast<int>(threadIdx.x);
    if (bucket > buckets) return;
    fence_acquire_release();
    int cut = bucket == 0 ? 0 : count;
    if (bucket > 0 && bucket < buckets) {
      unsigned words[splitter_words];
      receive(splitter_word(0, bucket), row_words(), words);
      splitter<Bits> bound{0, static_cast<int>(words[0]) - first};
#pragma unroll
      for (int word = 1; word < splitter_words; ++word) bound.key |= Bits{words[word]} << 32 * (word - 1);
      cut = detail::first_where<int>(0, count, [&](int rank) {
        const int slot = sorter.slot_of(rank);
        return bound.is_reached_by(sorter.key_at(slot), sorter.origin_of(slot));
      });
    }
    publish(cut_word(tile, bucket), cut);
  }

  /// Thread t looks after the bucket's run in tile t. A bucket that an unlucky sample made too large goes in pieces.
  template <tile_tuning Tuning, class Sorter>
  __device__ void sort_bucket(const Sorter& sorter, int bucket, int tile_size) const {
    __shared__ int run_end[max_tiles], run_shift[max_tiles];           // In the piece, and from there to scratch.
    __shared__ std::uint8_t first_run[Tuning.tile() / warp_size + 1];  // Of each warp's worth of the piece.
    const auto tile = static_cast<int>(threadIdx.x);
    unsigned cuts[2] = {};
    if (tile < tiles) receive(cut_word(tile, bucket), 1, cuts);
    const int base = tile * tile_size, end = static_cast<int>(cuts[1]);
    int begin = static_cast<int>(cuts[0]), stop = end;
    while (true) {
      const block_sums sums = gpu::sum_over_block<Tuning.threads>(stop - begin, begin);
      const auto start = static_cast<int>(sums.before), count = static_cast<int>(sums.total),
                 earlier = static_cast<int>(sums.other_total);
      if (count > sorter.capacity()) {
        stop = halve_longest_run(base + begin, base + stop) - base;
        continue;
      }
      if (tile < tiles) run_end[tile] = start + stop - begin, run_shift[tile] = base + begin - start;
      const bool is_last = __syncthreads_and(stop == end) != 0;
      const auto run_of = [&](int i, int low, int high) {
        return detail::first_where<int>(low, high, [&](int run) { return run_end[run] > i; });
      };
      if ((tile - 1) * warp_size < count)
        first_run[tile] = static_cast<std::uint8_t>(run_of(tile * warp_size, 0, tiles - 1));
      __syncthreads();
      sorter.stage(count, [&](int i) {
        const int run = run_of(i, first_run[i >> 5], first_run[(i >> 5) + 1]);
        return buffers.spare.load(run_shift[run] + i);
      });
      sorter.sort(count, [&](int rank, const Record& item, int /*slot*/) { buffers.own.store(earlier + rank, item); });
      if (is_last) return;
      begin = stop;
      stop = end;
    }
  }

  /// Where the middle record of the block's longest run cuts this thread's run.
  __device__ int halve_longest_run(int begin, int end) const {
    __shared__ unsigned long long longest;
    if (threadIdx.x == 0) longest = 0;
    __syncthreads();
    if (end > begin) atomicMax(&longest, static_cast<unsigned long long>(end - begin) << 32 | (begin + end) / 2);
    __syncthreads();
    const auto middle = static_cast<int>(longest);
    const splitter<Bits> bound{order(buffers.spare.load(middle)), middle};
    return detail::first_where<int>(begin, end,
                                    [&](int i) { return bound.is_reached_by(order(buffers.spare.load(i)), i); });
  }
};

}  // namespace impel::detail::gpu::radix::inline IMPEL_BUILD
