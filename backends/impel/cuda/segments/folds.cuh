// What the segmented reduction and scans share. A tile's items wait in shared memory, with a bit on each segment's last
// one. Each thread folds a share of them, and a scan hands on the fold of the segment that is still open: between
// threads, between the tiles of a block's stretch of the path, and between stretches by a look-back.
#pragma once

#include <impel/cuda/segments/tiles.cuh>
#include <impel/cuda/tiles/look_back.cuh>
#include <impel/cuda/tiles/tile.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

/// Each step of a tile needs room for an item or for an end.
template <class T>
inline constexpr int step_bytes = larger(sizeof(T), sizeof(place_in_tile));

/// More than `Blocks` on a multiprocessor would only add searches, and leave each thread too few registers.
template <class T, int Blocks>
struct segment_fold_selector {
  using tuning = cuda::segmented_fold_tuning<T>;

  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture built_for) const {
    tile_tuning fitted = fitted_tile<step_bytes<T>>(built_for, 31);  // A thread's bits fit in a word.
    fitted.min_blocks = smaller(fitted.min_blocks, Blocks);
    return fitted;
  }
};

/// The fold of the items since the last end of a segment, in some stretch of the path.
template <class T>
struct open_fold {
  using marks_segment_ends = void;
  static constexpr unsigned sum_bit = 1, end_bit = 2;

  words_of<T> sum;
  unsigned bits = 0;

  /// By value, or it would be read from memory a byte at a time.
  __device__ static open_fold of(T items) { return {words_of<T>(items), sum_bit}; }

  __device__ bool has_sum() const { return (bits & sum_bit) != 0; }
  __device__ bool has_end() const { return (bits & end_bit) != 0; }

  /// These items, followed by `item`.
  template <class Op>
  __device__ T before(const T& item, Op& op) const {
    return has_sum() ? gpu::combine(op, sum.item(), item) : item;
  }

  /// `init`, followed by these items.
  template <class Op>
  __device__ T after(const T& init, Op& op) const {
    return has_sum() ? gpu::combine(op, init, sum.item()) : init;
  }
};

template <class Op>
struct join_open_folds {
  Op& op;

  template <class T>
  __device__ open_fold<T> operator()(const open_fold<T>& left, const open_fold<T>& right) const {
    // Each line is a choice between registers, where an early return would be a branch.
    const bool keeps_left = left.has_sum() && !right.has_end();
    open_fold<T> both{keeps_left ? left.sum : right.sum, right.has_end() ? right.bits : left.bits | right.bits};
    if (keeps_left && right.has_sum()) both.sum = words_of<T>(gpu::combine(op, left.sum.item(), right.sum.item()));
    return both;
  }
};

/// How blocks share a path: in stretches that they draw in order, and that tell each other their open folds.
template <class T>
struct stretch_chain {
  look_back<open_fold<T>> links;
  int most_stretches;

  /// A stretch is as short as `most_stretches` allows, but a whole tile unless that would leave blocks idle.
  __device__ index stretch_length(index path_length, int tile) const {
    constexpr int worth_a_block = 2048;
    const index tiles = divide_up(path_length, index{most_stretches} * tile);
    return tiles > 1 ? tiles * tile
                     : smaller<index>(larger<index>(divide_up(path_length, gridDim.x), worth_a_block), tile);
  }

  __device__ tile_queue queue(index path_length, index stretch) const {
    return links.queue(divide_up(path_length, stretch), 1);
  }

  /// Trades the current stretch's open fold for that of all before it. One whole warp must call it.
  template <class Op>
  __device__ open_fold<T> exchange(const tile_queue& queue, const open_fold<T>& own, Op& op) const {
    join_open_folds<Op> join{op};
    links.announce(queue, own);
    return links.before(queue, own, join, {{}, true}).value;
  }
};

enum class segment_sums { dropped, kept_at_last_items };

/// A tile in shared memory, and this thread's share of it. All threads of the block must call each function.
/// Each `Kernel` has memory of its own.
template <class T, tile_tuning Tuning, class Kernel>
struct staged_segments {
  T* items;
  place_in_tile* ends;  ///< For each segment that ends here, the place after its last item.
  T* mine;
  int own;
  unsigned last_items;  ///< A bit for each of this thread's items.

  /// Once, with a barrier between it and the first `load`.
  __device__ static void prepare() { clear_marks(); }

  /// Calls `meanwhile()` once the loads have begun.
  template <class In, class Offsets, class Meanwhile>
  __device__ void load(const segment_tile& tile, const In& in, const Offsets& offsets, Meanwhile meanwhile) {
    gpu::prefetch_lines(offsets + (tile.first_segment + 1), tile.ends);
    items = gpu::load_tile<Tuning.threads, T>(&memory().buffer, in + tile.first_item, tile.items);
    meanwhile();
    ends = reinterpret_cast<place_in_tile*>(gpu::first_place<alignof(place_in_tile)>(items + tile.items));
    unsigned* const marks = memory().marks;
    tile.read_ends<Tuning.threads>(offsets, [&](int k, unsigned place) {
      ends[k] = static_cast<place_in_tile>(place);
      if (place > 0) atomicOr(marks + (place - 1) / 32, 1U << (place - 1) % 32);
    });
    await_tiles();

    // An odd share keeps neighbouring threads in different banks.
    const int share = (tile.items + Tuning.threads - 1) / Tuning.threads | 1;
    const int first = smaller(static_cast<int>(threadIdx.x) * share, tile.items);
    mine = items + first;
    own = smaller(share, tile.items - first);
    last_items = __funnelshift_r(marks[first / 32], marks[first / 32 + 1], first) & ((1U << own) - 1);
  }

  /// Returns the open fold before this thread's share. The first warp calls `before_tile(of_tile)` for the one before
  /// the tile. A sum that is kept lacks what came before the share.
  template <segment_sums Sums, class Op, class BeforeTile>
  __device__ open_fold<T> fold(Op& op, BeforeTile before_tile) const {
    using open = open_fold<T>;
    open of_share;
    if (own > 0) {
      T sum = mine[0];
      unsigned bits = last_items;
#pragma unroll sizeof(T) <= 16 ? 4 : 1
      for (int i = 1; i < own; ++i, bits /= 2) {
        const T item = mine[i];
        if (Sums == segment_sums::kept_at_last_items && bits % 2 == 1) mine[i - 1] = sum;
        sum = bits % 2 == 1 ? item : gpu::combine(op, sum, item);
      }
      if (Sums == segment_sums::kept_at_last_items && bits == 1) mine[own - 1] = sum;
      of_share = {words_of<T>(sum), (bits == 0 ? open::sum_bit : 0) | (last_items != 0 ? open::end_bit : 0)};
    }
    join_open_folds<Op> join{op};
    const auto before = gpu::block_exclusive_scan<Tuning.threads>(
        of_share, join, Tuning.threads, [&](const open& of_tile) { return partial<open>{before_tile(of_tile), true}; });
    clear_marks();
    return before.value;
  }

 private:
  static constexpr int mark_words = Tuning.tile() / 32 + 2;

  struct shared_memory {
    shared_buffer<Tuning.tile() * step_bytes<T> + 2 * sizeof(place_in_tile), T> buffer;
    unsigned marks[mark_words];
  };

  __device__ static shared_memory& memory() {
    __shared__ shared_memory of_block;
    return of_block;
  }

  __device__ static void clear_marks() {
#pragma unroll 1
    for (int i = static_cast<int>(threadIdx.x); i < mark_words; i += Tuning.threads) memory().marks[i] = 0;
  }
};

}  // namespace impel::detail::gpu::inline IMPEL_BUILD
