// The device memory through which the blocks of one launch talk. Launches reuse it without clearing it.
#pragma once

#include <impel/core/scratch.h>
#include <impel/cuda/runtime/parent.cuh>

#include <cstdint>

namespace impel::detail::gpu {

using status_word = unsigned long long;

/// Zero when a launch starts. A launch that changes one must have set it back by the time it ends.
struct zeroed_counters {
  static constexpr int max_groups = 256;
  unsigned tickets;
  unsigned finished_blocks;
  alignas(128) unsigned arrived_in_group[max_groups];
};

/// What a kernel is given. A status word counts only if its upper half holds a tag made from this launch's `epoch`.
struct control_view {
  zeroed_counters* counters;
  status_word* words;
  unsigned epoch;
};

/// A block that no other stream's work is using.
[[gnu::noinline]] inline control_block* take_control_block(device_state& device, cudaStream_t stream) {
  unsigned long long stream_id = 0;
  check(cudaStreamGetId(stream, &stream_id), "identifying the stream");
  control_block* block =
      device.control_blocks.take([&](const control_block& idle) { return idle.last_stream == stream_id; });
  if (block) return block;

  const outside_capture allowed;
  block = device.control_blocks.take(
      [](const control_block& idle) { return cudaEventQuery(idle.last_use) == cudaSuccess; });
  if (!block) {
    control_block fresh;
    fresh.memory = static_cast<char*>(memory::allocate(control_block::bytes, 1));
    if (const cudaError_t status = cudaEventCreateWithFlags(&fresh.last_use, cudaEventDisableTiming)) {
      cudaFree(fresh.memory);
      fail(status, "creating an event");
    }
    block = new control_block(fresh);
  }
  block->last_stream = stream_id;
  return block;
}

/// Control memory with `words` status words, for one launch that is enqueued while the lease lives.
/// A graph may replay at any time and a huge launch needs more room, so those get cleared scratch instead. So does a
/// call whose caller supplies a buffer, as a parent kernel always does.
template <class Context>
class control_lease {
 public:
  IMPEL_LAUNCH_CODE control_lease(const Context& context, device_limits& device, index words)
      : device_(static_cast<device_state*>(&device)),
        stream_(context.options.stream),
        scratch_(context, needs_scratch(context.options, words) ? bytes_for(words) : 0) {
    if (scratch_.data()) {
      gpu::zero(context.options, scratch_.data(), bytes_for(words));
      return;
    }
#if !IMPEL_COMPILING_PARENT
    block_ = take_control_block(*device_, stream_);
    if (block_->epoch == control_block::last_epoch) {
      if (const cudaError_t status = cudaMemsetAsync(block_->memory, 0, control_block::bytes, stream_)) {
        device_->control_blocks.put(block_);
        fail(status, "clearing scratch");
      }
      block_->epoch = 0;
    }
    ++block_->epoch;
#endif
  }

  control_lease(const control_lease&) = delete;
  control_lease& operator=(const control_lease&) = delete;

  IMPEL_LAUNCH_CODE ~control_lease() {
#if !IMPEL_COMPILING_PARENT
    // Without the event, no one could tell when the block is free again.
    if (block_ && cudaEventRecord(block_->last_use, stream_) == cudaSuccess) device_->control_blocks.put(block_);
#endif
  }

  IMPEL_LAUNCH_CODE control_view view() const {
    auto* counters = reinterpret_cast<zeroed_counters*>(block_ ? block_->memory : scratch_.data());
    return {counters, reinterpret_cast<status_word*>(counters + 1), block_ ? block_->epoch : 1};
  }

 private:
  IMPEL_LAUNCH_CODE static bool needs_scratch([[maybe_unused]] const call_options& options,
                                              [[maybe_unused]] index words) {
#if IMPEL_COMPILING_PARENT
    return true;
#else
    return options.buffer || bytes_for(words) > control_block::bytes || is_capturing(options.stream);
#endif
  }
  IMPEL_LAUNCH_CODE static index bytes_for(index words) {
    return index{sizeof(zeroed_counters)} + words * index{sizeof(status_word)};
  }

  device_state* device_;  ///< Only on the host.
  cudaStream_t stream_;
  scratch<char, Context> scratch_;
  control_block* block_ = nullptr;
};

// These are PTX because <cuda/atomic> would add a sixth to the compile time of a small program.
__device__ inline status_word load_relaxed(const status_word* word) {
  status_word value = 0;
  asm volatile("ld.relaxed.gpu.u64 %0, [%1];" : "=l"(value) : "l"(word) : "memory");
  return value;
}
__device__ inline void store_relaxed(status_word* word, status_word value) {
  asm volatile("st.relaxed.gpu.u64 [%0], %1;" ::"l"(word), "l"(value) : "memory");
}
__device__ inline void fence_acquire_release() { asm volatile("fence.acq_rel.gpu;" ::: "memory"); }

__device__ inline void fence_acquire() {
#if __CUDA_ARCH__ >= 900
  asm volatile("fence.acquire.gpu;" ::: "memory");
#else
  fence_acquire_release();
#endif
}

}  // namespace impel::detail::gpu
