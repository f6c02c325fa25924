// Host memory that the device can reach, and large copies through it.
#pragma once

#include <impel/core/index_math.h>
#include <impel/cuda/runtime/addresses.h>

#include <pthread.h>
#include <unistd.h>

#include <cstring>
#include <new>

namespace impel::detail::gpu {

/// Pinning ordinary memory takes a third of the time of a program's first `cudaHostAlloc`.
[[gnu::cold]] inline pinned_page* pin_page(std::size_t at_least) {
  constexpr auto page_bytes = static_cast<std::size_t>(pinned_page::alignment);
  const std::size_t bytes = (at_least + page_bytes - 1) / page_bytes * page_bytes;
  pinned_page page{::operator new(bytes, pinned_page::alignment), nullptr, bytes, nullptr};
  if (const cudaError_t status =
          cudaHostRegister(page.on_host, bytes, cudaHostRegisterMapped | cudaHostRegisterPortable)) {
    ::operator delete(page.on_host, pinned_page::alignment);
    fail(status, "allocating room for a result");
  }
  check(cudaHostGetDevicePointer(&page.on_device, page.on_host, 0), "allocating room for a result");
  return new pinned_page(page);
}

/// An idle page of at least `bytes`, to be put back on the device's shelf.
[[gnu::noinline]] inline pinned_page* take_page(device_state& device, std::size_t bytes) {
  if (pinned_page* idle = device.pages.take([=](const pinned_page& page) { return page.bytes >= bytes; })) return idle;
  const outside_capture allowed;
  return pin_page(bytes);
}

/// CUDA stages pageable memory through pinned memory with one thread, which is slower than the bus. This uses several.
/// They are POSIX threads, since merely declaring `std::thread` would add to the compile time of every CUDA file.
class staged_copy {
 public:
  static bool pays(void* to, const void* from, std::size_t bytes) {
    if (bytes < std::size_t{32} << 20) return false;
    static const bool has_cores = sysconf(_SC_NPROCESSORS_ONLN) >= long{threads};  // Asking takes system calls.
    return has_cores && (stays_on_device(to) ? is_pageable(from) : is_pageable(to) && stays_on_device(from));
  }

  /// Returns once the bytes have arrived. No stream's work may be using them.
  static void run(char* to, const char* from, std::size_t bytes) {
    device_state& device = current_state();
    const auto copy = stays_on_device(to) ? upload : download;
    // Larger chunks are faster, but only a long copy repays pinning them.
    const std::size_t chunk = std::size_t{bytes < std::size_t{128} << 20 ? 256U : 1024U} << 10;
    pinned_page* const page = take_page(device, 2 * chunk * threads);
    const std::size_t share = (bytes / (chunk * threads) + 1) * chunk;
    static const auto get_context = driver_function<void**>("cuCtxGetCurrent");
    static const auto set_context = driver_function<void*>("cuCtxSetCurrent");
    void* context = nullptr;
    get_context(&context);
    const auto copy_share = [&](std::size_t part) {
      const std::size_t first = smaller(part * share, bytes);
      char* const buffers = static_cast<char*>(page->on_host) + 2 * chunk * part;
      const outside_capture allowed;
      cudaStream_t stream = nullptr;  // Its own, since a thread's default stream waits for the legacy one.
      cudaError_t result = set_context(context);
      if (result == cudaSuccess) result = cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
      if (result != cudaSuccess) return result;
      result = copy(stream, to + first, from + first, smaller(share, bytes - first), buffers, chunk);
      cudaStreamDestroy(stream);
      return result;
    };
    worker<decltype(copy_share)> workers[threads];
    for (std::size_t part = 0; part < threads; ++part) workers[part].start(copy_share, part);
    for (const auto& each : workers) each.join();
    device.pages.put(page);
    for (const auto& each : workers) check(each.result, "copying");
  }

 private:
  static constexpr std::size_t threads = 4;

  /// Calls `task(part)` in a thread of its own, or at once if the system has none to spare.
  template <class Task>
  class worker {
   public:
    void start(const Task& task, std::size_t part) {
      task_ = &task;
      part_ = part;
      has_thread_ = pthread_create(&thread_, nullptr, work, this) == 0;
      if (!has_thread_) work(this);
    }

    void join() const {
      if (has_thread_) pthread_join(thread_, nullptr);
    }

    cudaError_t result = cudaSuccess;

   private:
    static void* work(void* self) {
      worker& own = *static_cast<worker*>(self);
      own.result = (*own.task_)(own.part_);
      return nullptr;
    }

    const Task* task_ = nullptr;
    std::size_t part_ = 0;
    pthread_t thread_{};
    bool has_thread_ = false;
  };

  /// Waits for the chunk that is on its way, and sends off the next.
  static cudaError_t send_next(cudaStream_t stream, void* to, const void* from, std::size_t bytes) {
    const cudaError_t status = cudaStreamSynchronize(stream);
    if (status != cudaSuccess || bytes == 0) return status;
    return cudaMemcpyAsync(to, from, bytes, cudaMemcpyDefault, stream);
  }

  /// Fills one of two buffers while the other is on its way.
  static cudaError_t upload(cudaStream_t stream, char* to, const char* from, std::size_t bytes, char* buffers,
                            std::size_t chunk) {
    for (std::size_t at = 0; at < bytes; at += chunk) {
      char* const buffer = buffers + at % (2 * chunk);
      const std::size_t size = smaller(chunk, bytes - at);
      std::memcpy(buffer, from + at, size);
      if (const cudaError_t status = send_next(stream, to + at, buffer, size)) return status;
    }
    return cudaStreamSynchronize(stream);
  }

  /// Empties one of two buffers while the other is being filled.
  static cudaError_t download(cudaStream_t stream, char* to, const char* from, std::size_t bytes, char* buffers,
                              std::size_t chunk) {
    cudaError_t status = send_next(stream, buffers, from, smaller(chunk, bytes));
    for (std::size_t at = 0; at < bytes && status == cudaSuccess; at += chunk) {
      const std::size_t next = smaller(at + chunk, bytes);
      status = send_next(stream, buffers + next % (2 * chunk), from + next, smaller(chunk, bytes - next));
      if (status == cudaSuccess) std::memcpy(to + at, buffers + at % (2 * chunk), next - at);
    }
    return status;
  }
};

}  // namespace impel::detail::gpu
