// The CUDA backend's memory interface. It needs no kernel, so a plain compiler can build it.
#pragma once

#include <impel/core/policy.h>
#include <impel/cuda/runtime/device_state.h>
#include <impel/cuda/runtime/pinned.h>

#include <cstdint>
#include <cstring>
#include <stdexcept>

namespace impel::detail::gpu {

/// Here and in runtime/, `noinline` has a file compile a function once, and not again for each of its calls.
struct memory {
  /// What CUDA's allocators guarantee.
  static constexpr std::size_t max_alignment = 256;

  [[gnu::noinline]] static void* allocate(std::size_t bytes, std::size_t alignment) {
    static const auto call = driver_function<void**, std::size_t>("cuMemAlloc");
    return allocate_with(call, "allocating device memory", bytes, alignment);
  }

  /// Ignores failure, which at exit only means that CUDA has gone first.
  static void deallocate(void* address, std::size_t /*bytes*/, std::size_t /*alignment*/) noexcept {
    cudaFree(address);
  }

  [[gnu::noinline]] static void* allocate_scratch(const call_options& options, std::size_t bytes,
                                                  std::size_t alignment) {
    require_alignment(alignment);
    if (options.buffer) return allocate_from_buffer(options, bytes);
    device_state& device = current_state();
    const outside_capture allowed;
    if (!device.pool) {
      refuse_capture(options);
      return allocate(bytes, alignment);
    }
    // Freeing mapped scratch waits, so it is only for calls that will, in a stream that no graph can capture.
    if (options.completion == completion::enclosed && options.stream == cudaStreamLegacy) {
      if (void* address = device.first_scratch.allocate(device.device, bytes)) return address;
    }
    device.first_scratch.retire();
    has_waited = false;
    static const auto call =
        driver_function<void**, std::size_t, cudaMemPool_t, cudaStream_t>("cuMemAllocFromPoolAsync");
    return allocate_with(call, "allocating scratch", bytes, alignment, device.pool, options.stream);
  }

  [[gnu::noinline]] static void deallocate_scratch(const call_options& options, void* address, std::size_t bytes,
                                                   std::size_t alignment) noexcept {
    if (options.buffer) return options.buffer->pop(address, bytes);
    const outside_capture allowed;
    try {
      if (!last_state) current_state();  // A vector may die in a thread that has made no call.
    } catch (const std::exception&) {
      return;  // CUDA has shut down, and taken the memory with it.
    }
    if (!last_state->pool) {
      cudaStreamSynchronize(options.stream);
      return deallocate(address, bytes, alignment);
    }
    const bool call_waits = options.completion == completion::enclosed;
    if (call_waits && last_state->first_scratch.deallocate(options.stream, address, bytes)) return;
    cudaFreeAsync(address, options.stream);
    // If the call's own wait is over, then until the next one the driver cannot give this memory to anyone else.
    if (call_waits && has_waited && bytes >= std::size_t{32} << 20) cudaStreamSynchronize(options.stream);
  }

  [[gnu::noinline]] static void copy(const call_options& options, void* to, const void* from, std::size_t bytes) {
    if (bytes == 0 || detail::is_rehearsal(options)) return;
    note_earlier_error();
    if (options.completion != completion::nosync && staged_copy::pays(to, from, bytes)) {
      wait(options);
      return staged_copy::run(static_cast<char*>(to), static_cast<const char*>(from), bytes);
    }
    if (options.completion != completion::nosync) refuse_capture(options);
    check(cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, options.stream), "copying");
  }

  [[gnu::noinline]] static void wait(const call_options& options) {
    if (detail::is_rehearsal(options)) return;
    note_earlier_error();
    refuse_capture(options);
    check(synchronize(options.stream), "waiting for the stream");
  }

  // ---- Beyond the interface ----

  [[gnu::noinline]] static void zero(const call_options& options, void* address, std::size_t bytes) {
    if (detail::is_rehearsal(options)) return;
    note_earlier_error();
    check(cudaMemsetAsync(address, 0, bytes, options.stream), "clearing device memory");
  }

  /// Whether a kernel can use a range that starts or ends at `address`.
  [[gnu::noinline]] static bool reaches(const call_options& options, const void* address) {
    if (!address || detail::is_rehearsal(options)) return true;
    // Small calls tend to repeat their addresses. Should host memory come to lie at one, it only goes unrefused.
    thread_local const void* on_device[16] = {};
    const void*& known = on_device[reinterpret_cast<std::uintptr_t>(address) * 0x9e3779b97f4a7c15 >> 60];
    if (known == address) return true;
    const memory_kind kind = kind_of(address);
    if (kind == memory_kind::device) known = address;
    if (kind != memory_kind::pageable || !is_pageable(static_cast<const char*>(address) - 1)) return true;
    // What a graph allocates looks like pageable memory until the graph runs.
    note_earlier_error();
    if (is_capturing(options.stream)) return true;
    int reaches_all = 0;
    check(cudaDeviceGetAttribute(&reaches_all, cudaDevAttrPageableMemoryAccess, current_state().device),
          "querying the device");
    return reaches_all != 0;
  }

  /// Whether any word of an object is an address in device memory. It is a hint, so a number may pass for one.
  [[gnu::noinline]] static bool points_to_device(const void* object, std::size_t bytes) {
    for (std::size_t at = 0; at < bytes; at += sizeof(void*)) {
      const void* word = nullptr;
      std::memcpy(static_cast<void*>(&word), static_cast<const char*>(object) + at, sizeof word);
      const auto bits = reinterpret_cast<std::uintptr_t>(word);
      if (bits >> 32 != 0 && bits >> 57 == 0 && kind_of(word) == memory_kind::device) return true;
    }
    return false;
  }

  [[noreturn, gnu::cold]] static void refuse_host_memory(const char* operation) {
    throw std::invalid_argument(error_text{
        "impel: ", operation, ": the GPU cannot reach pageable host memory; use device, managed or pinned memory"}
                                    .text);
  }

  /// Waiting would spoil a capture, and CUDA's own error does not say what to do instead.
  [[gnu::noinline]] static void refuse_capture(const call_options& options) {
    if (is_capturing(options.stream)) {
      throw_for(cudaErrorStreamCaptureUnsupported,
                "this call waits, so it cannot be captured; use cuda::par_nosync, and .into() for a result",
                cudaSuccess);
    }
  }

  /// `call(&address, bytes, rest...)` is one of the driver's allocators.
  template <class Call, class... Rest>
  static void* allocate_with(Call call, const char* operation, std::size_t bytes, std::size_t alignment, Rest... rest) {
    require_alignment(alignment);
    current_context_id();  // The driver starts no context by itself.
    void* address = nullptr;
    if (bytes > 0) check_driver(call(&address, bytes, rest...), operation);
    return address;
  }

 private:
  static void require_alignment(std::size_t alignment) {
    if (alignment > max_alignment) throw std::invalid_argument("impel: device memory is aligned to 256 bytes at most");
  }

  static void* allocate_from_buffer(const call_options& options, std::size_t bytes) {
    void* address = options.buffer->push(bytes);
    if (!address) throw out_of_memory("impel: the scratch_buffer is too small; scratch_bytes tells what a call needs");
    if (reaches(options, address)) return address;
    options.buffer->pop(address, bytes);
    refuse_host_memory("taking scratch from a scratch_buffer");
  }
};

template <class T>
IMPEL_HOST_DEVICE void screen(call_options& options, T* address) {
  const void* const place = const_cast<std::remove_cv_t<T>*>(address);
#ifdef __CUDA_ARCH__
  if (__isLocal(place) || __isShared(place)) options.has_unreachable_range = true;
#else
  if (!memory::reaches(options, place)) options.has_unreachable_range = true;
#endif
}

template <class F>
IMPEL_HOST_DEVICE void screen_functor([[maybe_unused]] call_options& options, [[maybe_unused]] const F& functor) {
#ifndef __CUDA_ARCH__
  constexpr std::size_t longest_search = 128;  // Bytes, each 8 of which may cost a call of the driver.
  options.has_look_ups = options.has_look_ups ||
                         memory::points_to_device(__builtin_addressof(functor), smaller(sizeof(F), longest_search));
#endif
}

}  // namespace impel::detail::gpu

namespace impel::cuda {

/// Gives the current device's idle scratch memory back to the driver, and what graphs that are not running have kept.
inline void release_scratch() {
  const detail::gpu::device_state& state = detail::gpu::current_state();
  if (!state.pool) return;
  detail::gpu::note_earlier_error();
  const detail::gpu::outside_capture allowed;
  detail::gpu::check(cudaMemPoolTrimTo(state.pool, 0), "releasing scratch");
  detail::gpu::check(cudaDeviceGraphMemTrim(state.device), "releasing scratch");
}

}  // namespace impel::cuda
