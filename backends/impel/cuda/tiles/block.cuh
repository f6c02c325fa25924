// Collectives over a block of `Threads`. All of them must call.
#pragma once

#include <impel/cuda/tiles/warp.cuh>

namespace impel::detail::gpu {

/// Tells a sort of a tile that all its items belong together. In its place may come a `segment_map`.
struct one_segment {};

template <class Segments>
concept several = !std::is_same_v<Segments, one_segment>;

/// Ends the kernel if it was launched with blocks of another shape, unless assertions are off.
template <int Threads>
__device__ void require_block_of() {
  static_assert(Threads > 0 && Threads % warp_size == 0 && Threads <= 1024,
                "impel: a block must be a multiple of 32 threads, up to 1,024");
#ifndef NDEBUG
  if (blockDim.x != Threads || blockDim.y * blockDim.z != 1) __trap();
#endif
}

/// The fewest lanes that can take an item for each warp of a block, or all of them.
template <int Threads>
inline constexpr int lanes_for_warps = Threads > 512   ? 32
                                       : Threads > 256 ? 16
                                       : Threads > 128 ? 8
                                       : Threads > 64  ? 4
                                                       : 2;

/// A block folds in two stages: groups of `Lanes` threads with shuffles, and then the first warp, through a slot of
/// shared memory for each group. Whole warps need the least memory, and small groups the least time.
template <int Threads, int Lanes, class T>
struct two_stages {
  static constexpr int groups = Threads / Lanes;
  static constexpr int share = (groups + warp_size - 1) / warp_size;  ///< The slots of a lane of the first warp.
  static constexpr int lanes = lanes_for_warps<groups * warp_size>;   ///< That have any.

  /// A gap of 16 bytes after every 128 lets lanes read their shares in vectors, from different banks.
  static constexpr bool has_gaps = sizeof(T) <= 16 && share * sizeof(T) > 16 && 128 % (share * sizeof(T)) == 0;
  IMPEL_HOST_DEVICE static constexpr int slot_of(unsigned group) {
    if constexpr (has_gaps) group += group / (128 / sizeof(T)) * (16 / sizeof(T));
    return static_cast<int>(group);
  }
  static constexpr int slots = slot_of(share * smaller(lanes, groups));

  /// Lanes that have none repeat the work of others.
  __device__ static int first_slot() { return slot_of(smaller(lane_among<lanes>(), groups - 1) * share); }
  __device__ static int group() { return static_cast<int>(threadIdx.x / Lanes); }
  __device__ static int valid_lanes(int valid) {
    return valid == Threads ? Lanes : smaller(valid - group() * Lanes, Lanes);
  }
  __device__ static int valid_slots(int valid_groups) {
    return valid_groups == share * lanes ? share : valid_groups - lane_among<lanes>() * share;
  }
};

/// The smallest groups whose slots take 2 KB at most.
template <int Threads, class T>
inline constexpr int fastest_group = [] {
  int lanes = 1;
  while (lanes < warp_size && Threads / lanes * larger<int>(sizeof(T), 8) > 2048) lanes *= 2;
  return sizeof(T) <= 16 ? lanes : warp_size;
}();

/// The fold of the first `valid` of `Count` slots, in the same tree as `warp_reduce` has. With none, it is anything.
template <int Count, class T, class Op>
__device__ T fold_slots(const uninitialized<T>* slots, Op& op, int valid) {
  if constexpr (Count == 1) {
    return slots->value;
  } else {
    constexpr int half = Count > 4 ? 4 : Count > 2 ? 2 : 1;
    const T left = gpu::fold_slots<half>(slots, op, valid),
            right = gpu::fold_slots<Count - half>(slots + half, op, valid - half);
    return half < valid ? gpu::combine(op, left, right) : left;
  }
}

/// Gives thread 0 the fold, in order, of the items in the first lanes of the first `valid_groups` groups.
template <int Threads, int Lanes = warp_size, class T, class Op>
__device__ T reduce_warps(const T& item, Op& op, int valid_groups) {
  using stages = two_stages<Threads, Lanes, T>;
  __shared__ __align__(larger<int>(alignof(T), 16)) uninitialized<T> totals[stages::slots];
  if (lane_among<Lanes>() == 0) totals[stages::slot_of(stages::group())].construct(item);
  __syncthreads();
  T total = item;
  if (threadIdx.x < warp_size) {
    total = gpu::fold_slots<stages::share>(totals + stages::first_slot(), op, stages::valid_slots(valid_groups));
    total = gpu::warp_reduce<stages::lanes>(total, op, (valid_groups + stages::share - 1) / stages::share);
  }
  __syncthreads();
  return total;
}

/// Gives thread 0 the fold, in order, of the items of the first `valid` threads. Other threads get nothing of use.
template <int Threads, class T, class Op = plus<>>
__device__ T block_reduce(const T& item, Op&& op = {}, int valid = Threads) {
  constexpr int lanes = fastest_group<Threads, T>;
  require_block_of<Threads>();
  valid = smaller(valid, Threads);
  const T of_group = gpu::warp_reduce<lanes>(item, op, two_stages<Threads, lanes, T>::valid_lanes(valid));
  return gpu::reduce_warps<Threads, lanes>(of_group, op, (valid + lanes - 1) / lanes);
}

/// The slots of a scan, and after them one that it leaves to its caller.
template <int Threads, int Lanes, class T>
__device__ uninitialized<T>* scan_slots() {
  __shared__ __align__(larger<int>(alignof(T), 16)) uninitialized<T> slots[two_stages<Threads, Lanes, T>::slots + 1];
  return slots;
}

/// Gives each of the first `valid` threads the fold, in order, of all that comes before its item.
/// The first warp calls `before_block(total)` with the fold of the block's items, for what comes before them all.
template <int Threads, int Lanes = warp_size, class T, class Op, class BeforeBlock>
__device__ partial<T> block_exclusive_scan(const T& item, Op& op, int valid, BeforeBlock before_block) {
  using stages = two_stages<Threads, Lanes, T>;
  uninitialized<T>* const totals = scan_slots<Threads, Lanes, T>();
  bool has_prefix = true;
  const int lane = lane_among<Lanes>(), valid_lanes = stages::valid_lanes(valid);
  uninitialized<T>& slot = totals[stages::slot_of(stages::group())];

  const T up_to_mine = gpu::warp_inclusive_scan<Lanes>(item, op, valid_lanes);
  if (Lanes > 1) __syncwarp();  // Until the next barrier, a group's slot is its own.
  if (lane == valid_lanes - 1) slot.construct(up_to_mine);
  __syncthreads();

  if (warp_id() == 0) {  // Turns each group's total into its prefix.
    const int valid_groups = (valid + Lanes - 1) / Lanes, own = stages::valid_slots(valid_groups);
    const int scanning = (valid_groups + stages::share - 1) / stages::share;
    uninitialized<T> mine[stages::share];
#pragma unroll
    for (int i = 0; i < stages::share; ++i) mine[i].construct(totals[stages::first_slot() + i].value);
    const T total = gpu::fold_slots<stages::share>(mine, op, own);
    const T up_to_total = gpu::warp_inclusive_scan<stages::lanes>(total, op, scanning);
    const T earlier = gpu::before_my_item<Op>(up_to_total, total);
    partial<T> before = before_block(gpu::from_lane(up_to_total, scanning - 1));
    __syncwarp();
    has_prefix = before.present || stages::group() > 0;
    if (lane_id() < scanning) {
      if (lane_id() > 0) before.append(op, earlier);
#pragma unroll
      for (int i = 0; i < stages::share; ++i) {
        totals[stages::first_slot() + i].construct(before.value);
        if (i + 1 < smaller(own, stages::share)) before.append(op, mine[i].value);
      }
    }
  }
  const T earlier_lanes = Lanes > 1 ? gpu::before_my_item<Op>(up_to_mine, item) : item;
  __syncthreads();

  if (lane >= valid_lanes) return {};
  partial<T> before{slot.value, has_prefix};
  if (Lanes > 1 && lane > 0) before.append(op, earlier_lanes);
  return before;
}

}  // namespace impel::detail::gpu
