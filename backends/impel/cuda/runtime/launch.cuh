// The one kernel entry point, and the one way to launch it.
#pragma once

#include <impel/core/steps.h>
#include <impel/cuda/runtime/parent.cuh>
#include <impel/cuda/runtime/tuned.cuh>

#include <climits>
#include <stdexcept>

namespace impel::detail::gpu::inline IMPEL_BUILD {

#ifdef __CUDA_ARCH__
inline constexpr architecture compiled_architecture = __CUDA_ARCH__ / 10;
#else
inline constexpr architecture compiled_architecture = 75;  // Any will do: the host pass makes no device code.
#endif

template <class Selector>
inline constexpr tile_tuning compiled_tuning = Selector{}(compiled_architecture);

// With relocatable device code a callee's registers are unknown, and a cap on them could fail to link.
#ifdef __CUDACC_RDC__
#define IMPEL_LAUNCH_BOUNDS(tuning) __launch_bounds__(tuning.threads)
#else
#define IMPEL_LAUNCH_BOUNDS(tuning) __launch_bounds__(tuning.threads, tuning.min_blocks)
#endif

#ifdef __NVCC__
#pragma nv_diagnostic push
#pragma nv_diag_suppress 1407  // A kernel of a file-local functor needs no hiding, and nvcc would say so.
#endif

/// `Body` holds a kernel's arguments, and its `run` is the kernel.
template <class Selector, class Body>
__attribute__((visibility("hidden"))) __global__ void IMPEL_LAUNCH_BOUNDS(compiled_tuning<Selector>) kernel(Body body) {
  body.template run<compiled_tuning<Selector>>();
}
#undef IMPEL_LAUNCH_BOUNDS

template <class = void>
__attribute__((visibility("hidden"))) __global__ void empty_kernel() {}

/// The architecture of the code that the driver chose for this device, which is what the kernels were tuned for.
template <class Unused = void>
IMPEL_LAUNCH_CODE architecture loaded_architecture([[maybe_unused]] const device_limits& device) {
#if IMPEL_COMPILING_PARENT
  (void)&empty_kernel<Unused>;  // Or only the host pass would have it.
  return compiled_architecture;
#else
  thread_local const device_limits* known_for = nullptr;
  thread_local architecture known = 0;
  if (known_for != &device) {
    note_earlier_error();
    cudaFuncAttributes attributes{};
    check(cudaFuncGetAttributes(&attributes, reinterpret_cast<const void*>(empty_kernel<Unused>)), "loading kernels");
    known = attributes.ptxVersion;
    known_for = &device;
  }
  return known;
#endif
}

/// The narrowest offsets that can hold `max_length`, unless the policy insists on a width.
IMPEL_LAUNCH_CODE inline offset_width choose_offsets(const call_options& options, index max_length) {
  const bool fits = max_length <= index{UINT_MAX};
  if (options.offsets == offset_width::bits32 && !fits)
    refuse_length(options, "impel: the range is too long for 32-bit offsets");
  return fits && options.offsets != offset_width::bits64 ? offset_width::bits32 : offset_width::bits64;
}

/// When a kernel may start. An early start hides the gap between two short kernels, but can spread blocks unevenly.
enum class kernel_start { after_previous, early };

/// A kernel that may start early calls this before it touches memory. It also lets the next such kernel start.
__device__ inline void await_previous_kernel() {
#if __CUDA_ARCH__ >= 900
  asm volatile("griddepcontrol.wait; griddepcontrol.launch_dependents;" ::: "memory");
#endif
}

/// Where a kernel keeps its tiles. Shared memory is taken from the L1 cache.
enum class tiles_in { registers, shared_memory };

/// A `CUlaunchConfig`, since <cuda.h> is slow to compile. The driver's attributes are the runtime's.
struct launch_config {
  dim3 grid, block;
  unsigned shared_bytes;
  cudaStream_t stream;
  const cudaLaunchAttribute* attributes;
  unsigned attribute_count;
};

/// The driver launches sooner than the runtime, and leaves `cudaGetLastError` alone.
[[gnu::noinline]] inline cudaError_t launch_in_driver(const launch_config& config, cudaFunction_t function,
                                                      void** arguments) {
  static const auto call = driver_function<const launch_config*, cudaFunction_t, void**, void**>("cuLaunchKernelEx");
  return call(&config, function, arguments, nullptr);
}

/// A kernel as the driver knows it in one context.
struct loaded_kernel {
  const device_limits* device = nullptr;
  const void* entry = nullptr;  ///< Each file has its own copy of a kernel, yet files share this record.
  cudaFunction_t function = nullptr;
  bool has_all_shared_memory = false;

  /// It allows all shared memory rather than what one launch needs, or another thread could lower the limit just before
  /// this one launches. It is hidden, since another library's copy would ask a runtime that does not know `wanted`.
  [[gnu::visibility("hidden"), gnu::noinline]] void load(const device_limits& on, const void* wanted,
                                                         bool needs_shared_memory, const char* operation) {
    note_earlier_error();
    device = nullptr;
    check(cudaGetFuncBySymbol(&function, wanted), operation);
    if (needs_shared_memory) {
      cudaFuncAttributes attributes{};
      int bytes = 0;
      check(cudaFuncGetAttributes(&attributes, wanted), operation);
      check(cudaDeviceGetAttribute(&bytes, cudaDevAttrMaxSharedMemoryPerBlockOptin, on.device), operation);
      check(cudaFuncSetAttribute(wanted, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 bytes - static_cast<int>(attributes.sharedSizeBytes)),
            operation);
    }
    *this = {&on, wanted, function, needs_shared_memory};
  }
};

/// Launches the kernels of one step, tuned by `Selector`.
///
/// A kernel finds its tile with one 64-bit offset and works within it in 32 bits, so it is compiled once for all
/// lengths. The offsets that tiles pass to each other take 32 bits if the length allows, and 64 if not.
template <tuning_selector Selector>
class launcher {
 public:
  /// Refuses a call that cannot run, before it has launched anything.
  IMPEL_LAUNCH_CODE launcher(const char* operation, const call_options& options, index max_length,
                             tiles_in tiles = tiles_in::registers)
      : device(admit(operation, options)),
        tuning(Selector{}(loaded_architecture(device))),
        offsets(choose_offsets(options, max_length)),
        operation_(operation),
        options_(options),
        // Smaller multiprocessors would be left with too few blocks.
        spares_cache_(tiles == tiles_in::shared_memory && options.has_look_ups && device.shared_bytes > 160 * 1024) {}

  device_limits& device;
  const tile_tuning tuning;
  const offset_width offsets;

  /// Items for each thread: as tuned, or fewer if `n` items would leave multiprocessors idle.
  IMPEL_LAUNCH_CODE int items_for(index n, int at_least) const {
    const index spread = divide_up(n, index{tuning.threads} * device.multiprocessors);
    return static_cast<int>(smaller<index>(larger<index>(spread, at_least), tuning.items));
  }

  /// As many blocks for `tiles` as can run at once.
  IMPEL_LAUNCH_CODE index resident_blocks(index tiles) const {
    require_one_grid(tiles);
    const int beside_cache = larger(device.shared_bytes / 100 * shared_percent_beside_cache / (42 * 1024), 1);
    return smaller(tiles, index{device.multiprocessors} *
                              (spares_cache_ ? smaller(tuning.min_blocks, beside_cache) : tuning.min_blocks));
  }

  /// How many bytes ahead of a tile to prefetch.
  IMPEL_LAUNCH_CODE int prefetch_bytes() const { return device.l2_bytes / 100 * tuning.prefetch_percent; }

  /// Launches at least one block, since even for no items a result may be due.
  template <class Body>
  IMPEL_LAUNCH_CODE void operator()(index blocks, Body body, std::size_t dynamic_shared_bytes = 0,
                                    [[maybe_unused]] kernel_start when = kernel_start::after_previous) const {
    require_one_grid(blocks);
    if (detail::is_rehearsal(options_)) return;
    const auto grid = static_cast<unsigned>(larger<index>(blocks, 1));
#if IMPEL_COMPILING_PARENT
    // Unlike <<<>>>, this takes a body with a copy constructor, and returns its own error.
    void* const parameters = cudaGetParameterBuffer(alignof(Body), sizeof(Body));
    if (!parameters) return parent_state::of(options_).check(cudaErrorLaunchPendingCountExceeded);
    memcpy(parameters, static_cast<void*>(&body), sizeof(Body));
    parent_state::of(options_).check(cudaLaunchDevice(reinterpret_cast<void*>(kernel<Selector, Body>), parameters, grid,
                                                      tuning.threads, dynamic_shared_bytes, options_.stream));
#else
    auto* const function = function_for<Body>(dynamic_shared_bytes > 0);
    void* arguments[] = {&body};
    cudaLaunchAttribute attribute{};
    launch_config config{.grid = grid,
                         .block = static_cast<unsigned>(tuning.threads),
                         .shared_bytes = static_cast<unsigned>(dynamic_shared_bytes),
                         .stream = options_.stream,
                         .attributes = &attribute,
                         .attribute_count = 1};
    if (spares_cache_) {
      attribute.id = cudaLaunchAttributePreferredSharedMemoryCarveout;
      attribute.val.sharedMemCarveout = shared_percent_beside_cache;
    } else if (when == kernel_start::early && loaded_architecture(device) >= 90) {
      attribute.id = cudaLaunchAttributeProgrammaticStreamSerialization;
      attribute.val.programmaticStreamSerializationAllowed = 1;
    } else {
      config.attribute_count = 0;
    }
    check_driver(launch_in_driver(config, function, arguments), operation_);
#endif
  }

 private:
  /// Each look-up in flight holds a line of the L1 cache. With what full tiles leave of it, they take up to three times
  /// as long.
  static constexpr int shared_percent_beside_cache = 57;

  IMPEL_LAUNCH_CODE static device_limits& admit([[maybe_unused]] const char* operation, const call_options& options) {
#if IMPEL_COMPILING_PARENT
    if (options.has_unreachable_range) parent_state::of(options).check(cudaErrorInvalidDevicePointer);
    return parent_state::of(options).device;
#else
    if (options.has_unreachable_range) memory::refuse_host_memory(operation);
    return current_state();
#endif
  }

  IMPEL_LAUNCH_CODE void require_one_grid(index blocks) const {
    if (blocks > INT_MAX) refuse_length(options_, "impel: the range is too long for one GPU launch");
  }

  /// It is hidden, so that what it remembers goes when its library is unloaded.
  template <class Body>
  [[gnu::visibility("hidden")]] cudaFunction_t function_for(bool needs_shared_memory) const {
    thread_local loaded_kernel known;
    const auto* const entry = reinterpret_cast<const void*>(kernel<Selector, Body>);
    if (known.device != &device || known.entry != entry || (needs_shared_memory && !known.has_all_shared_memory))
      known.load(device, entry, needs_shared_memory, operation_);
    return known.function;
  }

  const char* operation_;
  call_options options_;
  bool spares_cache_;
};
#ifdef __NVCC__
#pragma nv_diagnostic pop
#endif

/// How many of the `size` items from `first` are below `n`.
__device__ inline int count_from(index first, int size, index n) {
  return static_cast<int>(clamped<index>(n - first, 0, size));
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD
