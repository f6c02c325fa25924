// What impel keeps for each CUDA context: the device's properties, and small resources that calls take turns with.
#pragma once

#include <impel/cuda/runtime/mapped_scratch.h>

#include <cstdint>
// libstdc++ has `std::mutex` by itself, without the clocks and callables that make <mutex> slow to compile.
#if __has_include(<bits/std_mutex.h>)
#include <bits/std_mutex.h>
#else
#include <mutex>
#endif

namespace impel::detail::gpu {

/// Allows, in this thread, the calls that would otherwise spoil any thread's capture of another stream.
class outside_capture {
 public:
  outside_capture() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  ~outside_capture() { cudaThreadExchangeStreamCaptureMode(&mode_); }
  outside_capture(const outside_capture&) = delete;
  outside_capture& operator=(const outside_capture&) = delete;

 private:
  cudaStreamCaptureMode mode_ = cudaStreamCaptureModeRelaxed;
};

/// Whether this thread has waited since it last took scratch.
inline thread_local bool has_waited = false;

[[gnu::noinline]] inline cudaError_t synchronize(cudaStream_t stream) noexcept {
  has_waited = true;
  note_earlier_error();
  const outside_capture allowed;
  return cudaStreamSynchronize(stream);
}

[[gnu::noinline]] inline bool is_capturing(cudaStream_t stream) {
  note_earlier_error();
  cudaStreamCaptureStatus status{};
  check(cudaStreamIsCapturing(stream, &status), "asking whether a stream is being captured");
  return status != cudaStreamCaptureStatusNone;
}

/// Idle resources, linked through their `next`.
template <class Resource>
class shelf {
 public:
  /// Removes and returns the first resource that `fits`, or null.
  template <class Fits>
  Resource* take(Fits fits) {
    const std::lock_guard lock(mutex_);
    for (Resource** link = &first_; *link; link = &(*link)->next) {
      if (Resource* found = *link; fits(*found)) {
        *link = found->next;
        return found;
      }
    }
    return nullptr;
  }

  [[gnu::noinline]] void put(Resource* resource) noexcept {
    const std::lock_guard lock(mutex_);
    resource->next = first_;
    first_ = resource;
  }

 private:
  std::mutex mutex_;
  Resource* first_ = nullptr;
};

/// Host memory that a kernel can write a result to.
struct pinned_page {
  static constexpr std::align_val_t alignment{4096};

  void* on_host;
  void* on_device;
  std::size_t bytes;
  pinned_page* next;
};

/// Device memory through which the blocks of a launch talk. See control_block.cuh.
struct control_block {
  static constexpr index bytes = index{2} << 20;
  static constexpr unsigned last_epoch = UINT32_MAX / 2;

  char* memory = nullptr;
  cudaEvent_t last_use = nullptr;
  unsigned long long last_stream = 0;
  unsigned epoch = last_epoch;  // So that its first use clears it.
  control_block* next = nullptr;
};

/// What launches are shaped by.
struct device_limits {
  int device = 0;
  int multiprocessors = 0;
  int l2_bytes = 0;
  int shared_bytes = 0;  ///< Of one multiprocessor.
};

/// Never destroyed: CUDA may shut down before static destructors run, and `cudaDeviceReset` frees what it holds.
struct device_state : device_limits {
  unsigned long long context_id = 0;
  cudaMemPool_t pool = nullptr;  ///< The device's, since it outlives `cudaDeviceReset`. Some devices have none.
  shelf<pinned_page> pages;
  shelf<control_block> control_blocks;
  device_state* next = nullptr;
  mapped_scratch first_scratch = {};
};

/// Tells the current context from all others, past ones included, so that nothing is used after a reset has freed it.
[[gnu::noinline]] inline unsigned long long current_context_id() {
  static const auto get_id = driver_function<void*, unsigned long long*>("cuCtxGetId");
  // A thread has no context until it uses CUDA, nor after a reset. Sanitizers report a failed query, so the first is
  // safe.
  thread_local bool had_context = false;
  unsigned long long id = 0;
  if (had_context && get_id(nullptr, &id) == cudaSuccess) return id;
  note_earlier_error();
  const outside_capture allowed;
  check(cudaFree(nullptr), "starting CUDA");
  if (get_id(nullptr, &id) != cudaSuccess) fail(cudaErrorDeviceUninitialized, "starting CUDA");
  had_context = true;
  return id;
}

/// A pool that holds on to a quarter of the card between calls. When another allocation of this process needs that
/// memory, the driver takes back all whose release it has seen, which it does when the stream is waited for.
[[gnu::cold]] inline cudaMemPool_t create_pool(int device) {
  int has_pools = 0;
  check(cudaDeviceGetAttribute(&has_pools, cudaDevAttrMemoryPoolsSupported, device), "querying the device");
  if (has_pools == 0) return nullptr;
  cudaMemPoolProps properties{};
  properties.allocType = cudaMemAllocationTypePinned;
  properties.location = {cudaMemLocationTypeDevice, device};
  std::size_t free_bytes = 0, total_bytes = 0;
  check(cudaMemGetInfo(&free_bytes, &total_bytes), "creating the scratch pool");
  cudaMemPool_t pool = nullptr;
  check(cudaMemPoolCreate(&pool, &properties), "creating the scratch pool");
  std::uint64_t kept_bytes = total_bytes / 4;
  check(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes), "creating the scratch pool");
  return pool;
}

/// Before static objects are destroyed, this is true if `dlclose` is the reason and false at exit.
[[gnu::visibility("hidden")]] inline bool is_unloading = false;
[[gnu::visibility("hidden"), gnu::destructor]] inline void note_unloading() { is_unloading = true; }

/// Frees what a shared library would leave behind each time it is unloaded. Other contexts than the current one may
/// have been reset, so only their pools are touched.
class unload_guard {
 public:
  explicit unload_guard(device_state*& first) : first_(first) {}
  unload_guard(const unload_guard&) = delete;
  unload_guard& operator=(const unload_guard&) = delete;

  [[gnu::cold]] ~unload_guard() {
    if (!is_unloading) return;
    unsigned long long current = 0;
    get_id_(nullptr, &current);
    for (device_state* state = first_; state; state = state->next) {
      if (state->context_id == current) empty_shelves(*state);
      state->context_id = ~0ULL;  // Code that outlives the library starts afresh.
      if (state->pool) cudaMemPoolDestroy(state->pool);
      for (device_state* older = state->next; older; older = older->next) {
        if (older->device == state->device) older->pool = nullptr;
      }
    }
    first_ = nullptr;
  }

 private:
  static void empty_shelves(device_state& state) {
    while (const control_block* block = state.control_blocks.take([](const control_block& /*any*/) { return true; })) {
      cudaFree(block->memory);
      cudaEventDestroy(block->last_use);
      delete block;
    }
    while (const pinned_page* page = state.pages.take([](const pinned_page& /*any*/) { return true; })) {
      cudaHostUnregister(page->on_host);
      ::operator delete(page->on_host, pinned_page::alignment);
      delete page;
    }
  }

  device_state*& first_;
  cudaError_t (*get_id_)(void*, unsigned long long*) = driver_function<void*, unsigned long long*>("cuCtxGetId");
};

[[gnu::cold]] inline device_state& find_or_create_state(unsigned long long context_id) {
  static std::mutex mutex;
  static device_state* first = nullptr;
  static const unload_guard guard(first);
  const std::lock_guard lock(mutex);

  note_earlier_error();
  int device = 0;
  check(cudaGetDevice(&device), "querying the device");
  cudaMemPool_t pool = nullptr;
  for (device_state* known = first; known; known = known->next) {
    if (known->context_id == context_id) return *known;
    if (known->device == device) pool = known->pool;
  }

  const outside_capture allowed;
  const auto attribute = [&](cudaDeviceAttr name) {
    int value = 0;
    check(cudaDeviceGetAttribute(&value, name, device), "querying the device");
    return value;
  };
  const device_limits limits{.device = device,
                             .multiprocessors = attribute(cudaDevAttrMultiProcessorCount),
                             .l2_bytes = attribute(cudaDevAttrL2CacheSize),
                             .shared_bytes = attribute(cudaDevAttrMaxSharedMemoryPerMultiprocessor)};
  first = new device_state{limits, context_id, pool ? pool : create_pool(device), {}, {}, first};
  return *first;
}

/// What `current_state` last returned in this thread.
inline thread_local device_state* last_state = nullptr;

[[gnu::noinline]] inline device_state& current_state() {
  const unsigned long long context_id = current_context_id();
  if (!last_state || last_state->context_id != context_id) last_state = &find_or_create_state(context_id);
  return *last_state;
}

}  // namespace impel::detail::gpu
