// Sorts a tile of records in shared memory, in a time that hardly depends on the width of their keys.
//
// Records are counted into about as many bins as there are records, by where each key lies between the least and the
// greatest. Crowded bins are split again, all at once, by the highest bits in which their own records differ. Then a
// record finds its rank among the few others in its bin. A record's first position counts as the low end of its key,
// which makes the sort stable and splits bins of equal keys too.
#pragma once

#include <impel/cuda/radix_sort/records.cuh>
#include <impel/cuda/tiles/block_sums.cuh>
#include <impel/cuda/tiles/cells.cuh>

namespace impel::detail::gpu::radix::inline IMPEL_BUILD {

/// A thread holds its records in registers while they change places.
template <int Words>
struct radix_block_selector {
  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture built_for) const {
    return {.threads = built_for >= 80 && Words <= 6 ? 1024 : 512,
            .items = Words == 1 ? 16 : clamped(40 / (Words + 1), 2, 12)};
  }
};

/// A thread scans an odd number of vectors of bins, so that neighbours start in different banks.
IMPEL_HOST_DEVICE constexpr int bin_vectors_for(int rows) { return (rows + 3) / 4 | 1; }

/// The dynamic shared memory that a `block_sorter` of `threads * rows` records needs.
constexpr int block_sorter_bytes(int threads, int rows, int record_bytes) {
  return threads * (rows * (record_bytes + 4) + bin_vectors_for(rows) * vector_bytes) + vector_bytes;
}

template <class Bits>
__device__ Bits warp_max(Bits bits) {
  if constexpr (sizeof(Bits) > 4) {
    using Half = unsigned_of_size<sizeof(Bits) / 2>;
    const auto high = static_cast<Half>(bits >> 8 * sizeof(Half)), highest = radix::warp_max(high);
    return Bits{highest} << 8 * sizeof(Half) | radix::warp_max(high == highest ? static_cast<Half>(bits) : Half{0});
  } else {
#if __CUDA_ARCH__ >= 800
    return __reduce_max_sync(all_lanes, bits);
#else
    for (int distance = 1; distance < warp_size; distance *= 2)
      bits = larger(bits, __shfl_xor_sync(all_lanes, bits, distance));
    return bits;
#endif
  }
}

/// Whether bins are equal stretches of the keys' bits, or of their values. The bits of most floats crowd together.
enum class spacing { of_bits, of_values };

/// Cuts the values between two floats, given by their `radix_bits`, into equal stretches.
template <class Bits>
class value_bins {
  using Float = std::conditional_t<sizeof(Bits) == 4, float, double>;

 public:
  __device__ value_bins(Bits least, Bits greatest, unsigned bins)
      : least_(value_of(least)), scale_(static_cast<Float>(bins) / (value_of(greatest) - least_)), last_(bins - 1) {}

  /// Not if there are infinities or NaNs.
  __device__ bool are_usable() const { return scale_ > 0 && isfinite(scale_); }
  __device__ unsigned operator()(Bits key) const {
    return smaller(static_cast<unsigned>((value_of(key) - least_) * scale_), last_);
  }

 private:
  /// The float, or its negative if the order is descending.
  __device__ static Float value_of(Bits bits) {
    constexpr Bits sign = Bits{1} << (8 * sizeof(Bits) - 1);
    return __builtin_bit_cast(Float, bits >= sign ? bits ^ sign : ~bits);
  }

  Float least_, scale_;
  unsigned last_;
};

enum class ties { in_order, any_order };

/// All threads of the block must call each function, and have the same arguments for it.
template <class Buffers, class Order, int Threads, int MaxRows>
class block_sorter {
 public:
  using Record = typename Buffers::Record;
  using Bits = typename Order::Bits;

  static constexpr ties default_ties = Buffers::template ties_are_identical<Order> ? ties::any_order : ties::in_order;

  __device__ block_sorter(Order order, int rows) : order_(order), capacity_(rows * Threads) {
    records_at_ = static_cast<unsigned>(__cvta_generic_to_shared(gpu::shared_cells<Record>()));
    tags_at_ = records_at_ + capacity_ * sizeof(Record);
    bins_at_ = tags_at_ + capacity_ * sizeof(tag) + vector_bytes;
    // Or the compiler would work these out again in every loop.
    asm volatile("" : "+r"(records_at_), "+r"(tags_at_), "+r"(bins_at_));
  }

  __device__ int capacity() const { return capacity_; }
  __device__ Bits key_at(int slot) const { return order_(records()[slot]); }

  /// Puts `load(i)` in slot `i`, for each `i` below `count`. A barrier must have come since the last use of the slots.
  template <class Load>
  __device__ void stage(int count, Load load) const {
    radix::stage_records<Threads, Record::words <= 4 ? 4 : 1>(records(), count, load);
  }

  /// Stages the keys of a sample of the first `n` records.
  __device__ void stage_sample(const Buffers& buffers, int samples, index n) const {
    stage(samples, [&](int i) {
      Record item{};
      item.template write<typename Buffers::Key>(0, buffers.own.keys[sample_position(i, samples, n)]);
      return item;
    });
  }

  /// Calls `emit(rank, record, slot)` for each of the first `count` staged records. Neighbouring threads have
  /// neighbouring ranks, more or less. Ends with a barrier.
  template <ties Ties = default_ties, class Emit>
  __device__ void sort(int count, Emit emit) const {
    emit_ranks<Ties, one_segment>(count, fill_bins(count, one_segment{}, 16, spacing::of_bits) == arrangement::binned,
                                  emit);
  }

  /// `sort` within each segment, unless the keys crowd the bins so that ranking would take more than `most_comparisons`
  /// for each record. Then it leaves the records alone and returns false.
  template <class Segments, class Emit>
  __device__ bool try_sort(int count, const Segments& segments, int most_comparisons, spacing by, Emit emit) const {
    const arrangement found = fill_bins(count, segments, most_comparisons, by);
    if (found != arrangement::crowded) emit_ranks<default_ties, Segments>(count, found == arrangement::binned, emit);
    return found != arrangement::crowded;
  }

  /// Where the record that `sort` found in `slot` was staged.
  __device__ int origin_of(int slot) const { return tags()[slot].origin; }

  /// `emit` may note each rank, so that after `sort` and `index_ranks` the records can be searched through `slot_of`.
  __device__ void note_rank(int slot, int rank) const { tags()[slot].bin = static_cast<std::uint16_t>(rank); }
  __device__ void index_ranks(int count) const {
#pragma unroll 1
    for (int slot = thread(); slot < count; slot += Threads) bin_ends()[tags()[slot].bin] = slot;
    __syncthreads();
  }
  __device__ int slot_of(int rank) const { return bin_ends()[rank]; }

 private:
  static constexpr int warps = Threads / warp_size;
  static constexpr int crowd = 32;  ///< A bin of this many can be split again.

  static constexpr int fine_bits = 15;  ///< Of the bins that are scaled down to those of a segment.

  enum class arrangement { in_order, binned, crowded };

  struct alignas(4) tag {
    std::uint16_t origin, bin;
  };

  __device__ static int thread() { return static_cast<int>(threadIdx.x); }
  __device__ Record* records() const { return static_cast<Record*>(__cvta_shared_to_generic(records_at_)); }
  __device__ tag* tags() const { return static_cast<tag*>(__cvta_shared_to_generic(tags_at_)); }
  __device__ unsigned* tag_words() const { return reinterpret_cast<unsigned*>(tags()); }
  /// The word before the first is zero.
  __device__ int* bin_ends() const { return static_cast<int*>(__cvta_shared_to_generic(bins_at_)); }
  __device__ int4* my_bins(int vectors) const { return reinterpret_cast<int4*>(bin_ends()) + thread() * vectors; }

  /// The low `width` bits of `key` and then the low `origin_width` of `origin`, as a fraction of 2^32.
  __device__ static unsigned fraction(Bits key, int width, unsigned origin, int origin_width) {
    constexpr int all = 8 * sizeof(Bits);
    const auto high = width > 0 ? static_cast<unsigned>(key << (all - width) >> (all - 32)) : 0;
    return high | __funnelshift_rc(origin << (32 - origin_width), 0, width);
  }

  template <ties Ties, class Segments, class Emit>
  __device__ void emit_ranks(int count, bool binned, Emit emit) const {
#pragma unroll 1
    for (int slot = thread(); slot < count; slot += Threads) {
      const Record item = records()[slot];
      emit(binned ? rank_of<Ties, Segments>(slot, order_(item), count) : slot, item, slot);
    }
    __syncthreads();
  }

  template <ties Ties, class Segments>
  __device__ int rank_of(int slot, Bits key, int count) const {
    const auto tie_break = [&](int of) -> unsigned { return Ties == ties::in_order ? origin_of(of) : of; };
    const int bin = tags()[slot].bin, end = bin_ends()[bin];
    const unsigned tie = tie_break(slot);
    const auto precedes = [&](int other) -> int {
      if constexpr (sizeof(Bits) < 16) {
        using Wide = unsigned_of_size<2 * sizeof(Bits)>;
        return (Wide{key_at(other)} << 8 * sizeof(Bits) | tie_break(other)) < (Wide{key} << 8 * sizeof(Bits) | tie);
      } else {
        return key_at(other) < key || (key_at(other) == key && tie_break(other) < tie);
      }
    };
    int rank = bin_ends()[bin - 1], other = rank;
    // Records of later bins come later, so it does no harm to compare with them too, unless a segment ends here.
    const auto counts = [&](int i) -> int { return several<Segments> ? precedes(i) & int{i < end} : precedes(i); };
#pragma unroll 1
    for (const int stop = smaller(end, count - 3); other < stop; other += 4)
      rank += precedes(other) + counts(other + 1) + counts(other + 2) + counts(other + 3);
#pragma unroll 1
    for (; other < end; ++other) rank += precedes(other);
    return rank;
  }

  /// Moves the records into bins that are not crowded, unless they are in order. A segment has a bin for each slot.
  template <class Segments>
  __device__ arrangement fill_bins(int count, const Segments& segments, int most_comparisons, spacing by) const {
    const int vectors = bin_vectors_for((count + Threads - 1) / Threads);
    Bits least = 0, range = 0;
    clear_bins(vectors);
    if (!survey(count, least, range)) {
#pragma unroll 1
      for (int slot = thread(); slot < count; slot += Threads) tag_words()[slot] = slot;
      return arrangement::in_order;
    }

    const int width = radix::bit_width(range), origin_width = radix::bit_width<unsigned>(count - 1);
    const unsigned bins = several<Segments> ? 1U << fine_bits : 4U * vectors * Threads;
    const unsigned scale = (bins << 16) / ((fraction(range, width, ~0U, 32) >> 16) + 1);
    if constexpr (several<Segments> && std::is_floating_point_v<typename Order::Projected>) {
      const value_bins<Bits> bin_of(least, least + range, bins);
      if (!bin_of.are_usable()) by = spacing::of_bits;
      if (by == spacing::of_values) count_into_bins(count, segments, [&](int slot) { return bin_of(key_at(slot)); });
    }
    if (by == spacing::of_bits) {
      count_into_bins(count, segments, [&](int slot) {
        return __umulhi(fraction(key_at(slot) - least, width, slot, origin_width), scale);
      });
    }
    while (true) {
      const bool crowded = scan_bins(vectors, several<Segments> ? 0 : crowd) > most_comparisons * count;
      if (several<Segments> && crowded) return arrangement::crowded;
      move_to_bins(count);
      if (!crowded) return arrangement::binned;
      split_crowds(count, origin_width);
      clear_bins(vectors);
      __syncthreads();
#pragma unroll 1
      for (int slot = thread(); slot < count; slot += Threads) atomicAdd(bin_ends() + tags()[slot].bin, 1);
    }
  }

  template <class Segments, class BinOf>
  __device__ void count_into_bins(int count, const Segments& segments, BinOf bin_of) const {
#pragma unroll 2
    for (int slot = thread(); slot < count; slot += Threads) {
      unsigned bin = bin_of(slot);
      if constexpr (several<Segments>) {
        const auto [begin, end] = segments.around(slot);
        bin = begin + (bin * (end - begin) >> fine_bits);
      }
      tag_words()[slot] = bin << 16 | slot;
      atomicAdd(bin_ends() + bin, 1);
    }
  }

  /// Also moves each bin's start to its end.
  __device__ void move_to_bins(int count) const {
    int left = count - thread();
    asm volatile("" : "+r"(left));  // Or a test for each row would be kept in a register all through the caller's loop.
    Record item[MaxRows] = {};
    unsigned tag_word[MaxRows] = {};
#pragma unroll
    for (int row = 0; row < MaxRows; ++row) {
      if (row == 2 && count <= 2 * Threads) break;
      if (row * Threads < left)
        item[row] = (records() + thread())[row * Threads], tag_word[row] = (tag_words() + thread())[row * Threads];
    }
    __syncthreads();
#pragma unroll
    for (int row = 0; row < MaxRows; ++row) {
      if (row * Threads >= left) break;
      const int to = atomicAdd(bin_ends() + (tag_word[row] >> 16), 1);
      records()[to] = item[row];
      tag_words()[to] = tag_word[row];
    }
    __syncthreads();
  }

  __device__ void clear_bins(int vectors) const {
    if (thread() == 0) bin_ends()[-1] = 0;
#pragma unroll 1
    for (int i = 0; i < vectors; ++i) my_bins(vectors)[i] = {};
  }

  /// Finds the range of the keys, unless they are in order.
  __device__ bool survey(int count, Bits& least, Bits& range) const {
    __shared__ Bits of_warp[2][warps];
    Bits low = ~Bits{0}, high = 0;
    int falls = 0;
#pragma unroll 2
    for (int slot = thread(); slot < count; slot += Threads) {
      const Bits key = key_at(slot);
      low = smaller(low, key);
      high = larger(high, key);
      if (falls == 0 && slot > 0) falls = key < key_at(slot - 1);
    }
    low = radix::warp_max(~low);
    high = radix::warp_max(high);
    if (lane_id() == 0) of_warp[0][warp_id()] = low, of_warp[1][warp_id()] = high;
    if (__syncthreads_or(falls) == 0) return false;
    least = ~radix::warp_max(of_warp[0][lane_id() % warps]);
    range = radix::warp_max(of_warp[1][lane_id() % warps]) - least;
    return true;
  }

  /// Turns each bin's count into its start, and returns about how many comparisons the bins of `least` or more need.
  __device__ int scan_bins(int vectors, int least) const {
    int4* const mine = my_bins(vectors);
    int sum = 0, all_counts = 0, comparisons = 0;
    __syncthreads();
#pragma unroll 1
    for (int i = 0; i < vectors; ++i) {
      const int4 counts = mine[i];
      sum += counts.x + counts.y + counts.z + counts.w;
      all_counts |= counts.x | counts.y | counts.z | counts.w;
      comparisons += counts.x * counts.x + counts.y * counts.y + counts.z * counts.z + counts.w * counts.w;
    }
    const block_sums sums = gpu::sum_over_block<Threads>(sum, all_counts >= least ? comparisons : 0);
    auto start = static_cast<int>(sums.before);
#pragma unroll 1
    for (int i = 0; i < vectors; ++i) {
      const int4 counts = mine[i];
      mine[i] = {start, start + counts.x, start + counts.x + counts.y, start + counts.x + counts.y + counts.z};
      start += counts.x + counts.y + counts.z + counts.w;
    }
    return static_cast<int>(sums.other_total);
  }

  /// Tags the records with new bins, numbered like the slots. A crowd gets the largest power of two that fits
  /// in its slots, so that a round takes five or more of the bits in which its records differ.
  __device__ void split_crowds(int count, int origin_width) const {
    constexpr int key_offset = 16;
    __shared__ unsigned widths[Threads * MaxRows / crowd];  // No two crowds start within `crowd` slots.
    for (int i = thread(); i * crowd < count; i += Threads) widths[i] = 0;
    __syncthreads();
#pragma unroll 1
    for (int row_start = thread() - lane_id(); row_start < count; row_start += Threads) {
      const int slot = smaller(row_start + lane_id(), count - 1), bin = tags()[slot].bin, start = bin_ends()[bin - 1];
      const bool crowded = bin_ends()[bin] - start >= crowd;
      if (!__any_sync(all_lanes, crowded)) continue;
      const Bits differing = key_at(slot) ^ key_at(start);
      const unsigned width = differing != 0 ? key_offset + radix::bit_width(differing)
                                            : radix::bit_width<unsigned>(origin_of(slot) ^ origin_of(start));
      // A warp meets two crowds at most, one at each of its ends.
      const bool at_front = start <= row_start;
      const unsigned front = warp_max(at_front ? width : 0), back = warp_max(crowded && !at_front ? width : 0);
      if (crowded && (slot == row_start || slot == start)) atomicMax(&widths[start / crowd], at_front ? front : back);
    }
    __syncthreads();
#pragma unroll 1
    for (int slot = thread(); slot < count; slot += Threads) {
      const int bin = tags()[slot].bin, start = bin_ends()[bin - 1], size = bin_ends()[bin] - start;
      unsigned within = 0;
      if (size >= crowd) {
        const auto width = static_cast<int>(widths[start / crowd]);
        within = fraction(key_at(slot), larger(width - key_offset, 0), origin_of(slot),
                          width > key_offset ? origin_width : width);
      }
      tags()[slot].bin =
          static_cast<std::uint16_t>(start + (within >> (33 - radix::bit_width<unsigned>(size | crowd))));
    }
    __syncthreads();
  }

  Order order_;
  int capacity_;
  unsigned records_at_, tags_at_, bins_at_;
};

}  // namespace impel::detail::gpu::radix::inline IMPEL_BUILD
