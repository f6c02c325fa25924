// Sums of counts over a warp or a block.
#pragma once

#include <impel/cuda/tiles/warp.cuh>

namespace impel::detail::gpu {

/// The sum over a warp.
template <class Count = unsigned>
__device__ Count warp_total(std::type_identity_t<Count> value) {
  const Count total = gpu::warp_reduce(value);
  return folds_in_hardware<add, Count> ? total : gpu::from_lane(total, 0);
}

template <class Count>
struct block_sums {
  Count before, total, other_total;
};

/// The sum of `value` over earlier threads and over all, and of `other` over all. It has one barrier and a quarter of
/// the instructions of a general scan. All threads of the block must call it, and a barrier must separate two calls.
template <int Threads, class Count = unsigned>
__device__ block_sums<Count> sum_over_block(std::type_identity_t<Count> value, std::type_identity_t<Count> other = {}) {
  constexpr int warps = Threads / warp_size;
  struct alignas(2 * alignof(Count)) totals {
    Count value, other;
  };
  __shared__ totals of_warp[warps];
  const Count in_warp = gpu::warp_exclusive_scan(value, Count{});
  const totals up_to_mine{in_warp + value, gpu::warp_total<Count>(other)};
  if (lane_id() == warp_size - 1) of_warp[warp_id()] = up_to_mine;
  __syncthreads();
  const totals sums = lane_id() < warps ? of_warp[lane_id()] : totals{};
  return {gpu::warp_total<Count>(lane_id() < warp_id() ? sums.value : Count{}) + in_warp,
          gpu::warp_total<Count>(sums.value), gpu::warp_total<Count>(sums.other)};
}

}  // namespace impel::detail::gpu
