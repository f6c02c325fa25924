// Tells each tile the fold of all tiles before it, within one launch.
//
// Tiles form groups of 32. Each tile publishes its own total and folds those of the earlier tiles of its group. The
// last tile of a group also publishes the group's total and then, once it knows it, the fold of everything so far. So a
// tile waits for two rounds of messages, however many tiles are running. Groups are folded strictly from left to right,
// which gives the same bits whichever group's prefix a tile happens to start from.
//
// These messages order nothing else. A tile whose input others may overwrite also releases it, in a message of its own,
// which keeps the fence out of the chain that every tile waits for.
#pragma once

#include <impel/cuda/runtime/control_block.cuh>
#include <impel/cuda/tiles/block.cuh>
#include <impel/cuda/tiles/tile_queue.cuh>

namespace impel::detail::gpu {

/// Slots through which values of type `T` pass between blocks. Every 32 bits of a value travel with a tag in one atomic
/// word, so a value is whole when its tags agree, and needs no fence.
template <class T>
class tagged_slots {
 public:
  enum class state { empty, total, prefix };

  /// If `T` ends in an `index`, then `offsets` says how much of that to send.
  IMPEL_LAUNCH_CODE explicit tagged_slots(control_view control, offset_width offsets = offset_width::bits64)
      : words_(control.words), epoch_(control.epoch), size_(size(offsets)) {}

  IMPEL_LAUNCH_CODE static int size(offset_width offsets) {
    return words_of<T>::count - (offsets == offset_width::bits32 ? 1 : 0);
  }

  __device__ void publish(index slot, state kind, const T& value) const {
    const words_of<T> payload(value);
    const status_word tag = status_word{2 * epoch_ + (kind == state::prefix ? 1 : 0)} << 32;
#pragma unroll 8
    for (int i = 0; i < words_of<T>::count; ++i) {
      if (is_sent(i)) store_relaxed(words_ + slot * size_ + i, tag | payload.word[i]);
    }
  }

  __device__ state read(index slot, words_of<T>& payload) const {
    unsigned tag = 0;
    bool whole = true;
#pragma unroll 8
    for (int i = 0; i < words_of<T>::count; ++i) {
      if (!is_sent(i)) continue;
      const status_word word = load_relaxed(words_ + slot * size_ + i);
      payload.word[i] = static_cast<unsigned>(word);
      if (i == 0) tag = static_cast<unsigned>(word >> 32);
      whole = whole && word >> 32 == tag;
    }
    if (!whole || tag / 2 != epoch_) return state::empty;
    return tag % 2 == 1 ? state::prefix : state::total;
  }

  __device__ T await(index slot) const {
    words_of<T> payload;
    while (read(slot, payload) == state::empty) {
    }
    return payload.item();
  }

  /// The words beyond the first `slots`, and a value for them that no other launch has.
  __device__ status_word* after(index slots) const { return words_ + slots * size_; }
  __device__ status_word mark() const { return status_word{2 * epoch_} << 32; }

 private:
  __device__ bool is_sent(int word) const { return word == 0 || word + 1 < words_of<T>::count || word < size_; }

  status_word* words_;
  unsigned epoch_;
  int size_;
};

/// Whether a tile's output may land on what an earlier tile reads.
enum class input_use { kept, overwritten };

/// For a step whose output may be its input, and overlaps it in no other way. Adaptors are taken to overlap.
template <class In, class Out>
IMPEL_HOST_DEVICE input_use use_of([[maybe_unused]] const In& in, [[maybe_unused]] const Out& out) {
  if constexpr (std::is_pointer_v<In> && std::is_pointer_v<Out>) {
    if (static_cast<const volatile void*>(in) != static_cast<const volatile void*>(out)) return input_use::kept;
  }
  return input_use::overwritten;
}

/// A scan's tile reads past its own items only when both ends are adaptors.
template <class In, class Out>
inline constexpr input_use scan_use =
    std::is_pointer_v<In> || std::is_pointer_v<Out> ? input_use::kept : input_use::overwritten;

/// Whether a `T` tells by `has_end()` that a segment ends among its items.
template <class T>
concept marks_ends = requires { typename T::marks_segment_ends; };

template <class T>
class look_back {
 public:
  /// `offsets` is for a `T` that ends in an `index`.
  IMPEL_LAUNCH_CODE static index words_for(index tiles, offset_width offsets = offset_width::bits64) {
    return (tiles + divide_up(tiles, group_size)) * tagged_slots<T>::size(offsets) + tiles;
  }

  IMPEL_LAUNCH_CODE explicit look_back(control_view control, offset_width offsets = offset_width::bits64,
                                       input_use use = input_use::kept)
      : slots_(control, offsets), tickets_(&control.counters->tickets), use_(use) {}

  /// The tiles of `size` items that cover `n`. There is one even for no items. All threads of the block must call it.
  __device__ tile_queue queue(index n, int size) const { return {tickets_, larger<index>(divide_up(n, size), 1)}; }

  /// Tells later tiles the current one's total. One whole warp of each must call it.
  __device__ void announce(const tile_place& tile, const T& total) const {
    if (lane_id() == 0 && !tile.is_last()) slots_.publish(tile.tile(), state::total, total);
  }

  /// Lets later tiles overwrite the current one's input. One whole warp must call it, after a barrier that follows the
  /// block's reads. It is slow, so that is best not the warp that looks back.
  __device__ void release(const tile_place& tile) const {
    if (use_ == input_use::kept || lane_id() > 0 || tile.is_last()) return;
    fence_acquire_release();
    store_relaxed(release_word(tile.count(), tile.tile()), slots_.mark());
  }

  __device__ bool overwrites_input() const { return use_ == input_use::overwritten; }

  /// Waits until the three tiles from `first` have read their input, as far as they come before `tile`. One whole warp
  /// must call it, and then a barrier must come before the block stores.
  __device__ void await_readers(const tile_place& tile, index first) const {
    const index reader = first + lane_id();
    if (use_ == input_use::kept || lane_id() >= 3 || reader < 0 || reader >= tile.tile()) return;
    while (load_relaxed(release_word(tile.count(), static_cast<unsigned>(reader))) != slots_.mark()) {
    }
    fence_acquire();
  }

  /// Whether later tiles wait for this one's call of `before`. Any other tile may put that off.
  __device__ static bool closes_group(const tile_place& tile) { return tile.tile() % group_size == group_size - 1; }

  /// The fold of `init` and the totals of all earlier tiles. One whole warp must call it, after `announce`.
  template <class Op>
  __device__ partial<T> before(const tile_place& tile, const T& total, Op& op, const partial<T>& init) const {
    if (tile.tile() == 0) return init;
    const unsigned group = tile.tile() / group_size, group_slot = tile.count() + group;
    const int place = static_cast<int>(tile.tile() % group_size), lane = lane_id();

    // A total with the end of a segment in it hides all earlier ones, and is a prefix as it stands.
    if constexpr (marks_ends<T>) {
      if (!closes_group(tile) || total.has_end()) {
        if (const T previous = slots_.await(tile.tile() - 1); __all_sync(all_lanes, previous.has_end())) {
          if (closes_group(tile) && lane == 0) slots_.publish(group_slot, state::prefix, total);
          return {previous, true};
        }
      }
    }

    watched_group watched;
    if (static_cast<unsigned>(lane) < group) watched.seen = slots_.read(group_slot - 1 - lane, watched.payload);
    const T earlier = lane < place ? slots_.await(tile.tile() - place + lane) : gpu::blank<T>();
    const T in_group = gpu::from_lane(gpu::warp_reduce(earlier, op, place), 0);

    const T group_total = closes_group(tile) ? gpu::combine(op, in_group, total) : total;
    if (closes_group(tile) && group > 0 && lane == 0) slots_.publish(group_slot, state::total, group_total);
    partial<T> sum = group > 0 ? partial<T>{before_group(group, group_slot, watched, op), true} : init;
    if (closes_group(tile) && lane == 0) {
      partial<T> so_far = sum;
      so_far.append(op, group_total);
      slots_.publish(group_slot, state::prefix, so_far.value);
    }
    if (place > 0) sum.append(op, in_group);
    return sum;
  }

  /// All of the above for a scan, whose tile writes its own items, the first of which the tile before may read.
  template <class Op>
  __device__ partial<T> before_scanned(const tile_place& tile, const T& total, Op& op, const partial<T>& init) const {
    announce(tile, total);
    release(tile);
    await_readers(tile, index{tile.tile()} - 1);
    return before(tile, total, op, init);
  }

 private:
  using state = typename tagged_slots<T>::state;
  static constexpr int group_size = warp_size;

  __device__ status_word* release_word(unsigned tiles, unsigned tile) const {
    return slots_.after(index{tiles} + divide_up(tiles, group_size)) + tile;
  }

  struct watched_group {
    words_of<T> payload;
    state seen = state::empty;
  };

  /// Lane i watches the group i + 1 before this one, until an unbroken row of totals leads back to a prefix.
  template <class Op>
  __device__ T before_group(unsigned group, unsigned group_slot, watched_group watched, Op& op) const {
    int nearest = 0;
    for (;;) {
      const unsigned prefixes = __ballot_sync(all_lanes, watched.seen == state::prefix);
      nearest = __ffs(static_cast<int>(__ballot_sync(all_lanes, watched.seen != state::total))) - 1;
      if (nearest >= 0 && (prefixes >> nearest & 1) == 1) break;
      if (static_cast<unsigned>(lane_id()) < group && watched.seen != state::prefix)
        watched.seen = slots_.read(group_slot - 1 - lane_id(), watched.payload);
    }
    const T mine = watched.payload.item();
    T sum = gpu::from_lane(mine, nearest);
#pragma unroll 1
    while (nearest-- > 0) sum = gpu::combine(op, sum, gpu::from_lane(mine, nearest));
    return sum;
  }

  tagged_slots<T> slots_;
  unsigned* tickets_;
  input_use use_;
};

/// The number of items that earlier tiles output, given this tile's. One whole warp must call it, after `announce`.
__device__ inline index count_before_tile(const look_back<index>& counts, const tile_place& tile, index count) {
  add op;
  return counts.before(tile, count, op, {0, true}).value;
}

}  // namespace impel::detail::gpu
