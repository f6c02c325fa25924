// Folds a value from each block of a launch. No block waits for one that has not started.
#pragma once

#include <impel/cuda/tiles/look_back.cuh>

namespace impel::detail::gpu {

/// Blocks form groups of as many as they have threads. The last of a group to arrive folds the group's values in order,
/// and stands for the group in the next round.
template <class T>
class grid_fold {
 public:
  IMPEL_LAUNCH_CODE static index max_blocks(int threads) {
    return index{threads} * (zeroed_counters::max_groups * 7 / 8);
  }
  IMPEL_LAUNCH_CODE static index words_for(index blocks) {
    return (blocks + zeroed_counters::max_groups) * words_of<T>::count;
  }

  IMPEL_LAUNCH_CODE explicit grid_fold(control_view control)
      : slots_(control), arrived_(control.counters->arrived_in_group) {}

  /// Counts the block in, and returns its turn for `fold`. Called before the block's work, it takes no time of its own.
  template <int Threads>
  __device__ unsigned arrive(unsigned blocks) const {
    return blocks > 1 ? take_turn<Threads>(arrived_, blockIdx.x, blocks) : 0;
  }

  /// All threads of the first `blocks` blocks must call it, with the block's `value` in thread 0. It is true in one
  /// thread of the launch, whose `value` is then the fold of them all.
  template <int Threads, class Op>
  __device__ bool fold(T& value, Op& op, unsigned blocks, unsigned turn) const {
    unsigned place = blockIdx.x, first_slot = 0, *arrived = arrived_;
#pragma unroll 1
    while (blocks > 1) {
      const unsigned group = place / Threads, members = smaller<unsigned>(blocks - group * Threads, Threads);
      if (threadIdx.x == 0) slots_.publish(first_slot + place, tagged_slots<T>::state::total, value);
      if (__syncthreads_or(threadIdx.x == 0 && turn == members - 1) == 0) return false;
      if (threadIdx.x < members) value = slots_.await(first_slot + group * Threads + threadIdx.x);
      value = gpu::block_reduce<Threads>(value, op, static_cast<int>(members));
      first_slot += blocks;
      blocks = (blocks + Threads - 1) / Threads;
      arrived += blocks;
      place = group;
      if (blocks > 1) turn = take_turn<Threads>(arrived, place, blocks);
    }
    return threadIdx.x == 0;
  }

 private:
  template <int Threads>
  __device__ static unsigned take_turn(unsigned* counters, unsigned place, unsigned blocks) {
    const unsigned group = place / Threads;
    return threadIdx.x == 0 ? atomicInc(counters + group, smaller<unsigned>(blocks - group * Threads, Threads) - 1) : 0;
  }

  tagged_slots<T> slots_;
  unsigned* arrived_;
};

}  // namespace impel::detail::gpu
