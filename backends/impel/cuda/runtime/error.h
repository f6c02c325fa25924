// Turns CUDA's error codes into exceptions.
#pragma once

#include <impel/core/error.h>

#include <cuda_runtime_api.h>

#include <cstring>
#include <initializer_list>

namespace impel {

namespace detail::gpu {

/// The parts of a message, joined. With `std::string`, every CUDA file would optimize its code anew.
struct error_text {
  [[gnu::cold]] error_text(std::initializer_list<const char*> parts) {
    for (const char* part : parts) std::strncat(text, part, sizeof text - 1 - std::strlen(text));
  }

  char text[1024] = "";
};

}  // namespace detail::gpu

/// The category of `cudaError_t` codes.
inline const std::error_category& cuda_category() noexcept {
  struct category : std::error_category {
    const char* name() const noexcept override { return "cuda"; }
    [[gnu::cold]] std::string message(int code) const override {
      const auto error = static_cast<cudaError_t>(code);
      return detail::gpu::error_text{cudaGetErrorName(error), ": ", cudaGetErrorString(error)}.text;
    }
  };
  static const category instance;
  return instance;
}

namespace detail::gpu {

/// The error of someone else's that was waiting for `cudaGetLastError` when this thread's current call began.
inline thread_local cudaError_t earlier_error = cudaSuccess;

inline void note_earlier_error() noexcept { earlier_error = cudaPeekAtLastError(); }

[[noreturn, gnu::cold]] inline void throw_for(cudaError_t status, const char* operation, cudaError_t earlier) {
  if (status == cudaErrorMemoryAllocation) throw out_of_memory("impel: CUDA is out of memory");
  // Where there is no GPU to use, `cudaPeekAtLastError` says so too, though no call has failed.
  const bool has_no_gpu =
      status == cudaErrorNoDevice || status == cudaErrorInsufficientDriver || status == cudaErrorStubLibrary;
  const error_text pending{" (", cudaGetErrorName(earlier), " was pending from before the call)"};
  const error_text message{"impel: ", operation, earlier != cudaSuccess && !has_no_gpu ? pending.text : ""};
  throw system_error(status, cuda_category(), message.text);
}

/// A failed runtime call leaves its error for `cudaGetLastError`, where the application would take it for its own. But
/// if it has replaced an earlier one, which nothing can put back, it stays, and the message names the earlier one.
[[noreturn, gnu::cold]] inline void fail(cudaError_t status, const char* operation) {
  if (earlier_error == cudaSuccess) cudaGetLastError();
  throw_for(status, operation, earlier_error);
}

/// Throws if a CUDA call failed. Only return values count, so an earlier error of someone else's is left alone.
inline void check(cudaError_t status, const char* operation) {
  if (status != cudaSuccess) fail(status, operation);
}

[[gnu::cold]] inline void* driver_entry(const char* name) {
  note_earlier_error();
  void* function = nullptr;
  check(cudaGetDriverEntryPointByVersion(name, &function, 12000, cudaEnableLegacyStream, nullptr), "starting CUDA");
  if (!function) fail(cudaErrorInsufficientDriver, "starting CUDA");
  return function;
}

/// A function of the driver's. Unlike the runtime's, it leaves `cudaGetLastError` alone when it fails, so it suits
/// calls that may fail in a healthy program. The driver's error codes are the runtime's.
template <class... Arguments>
auto driver_function(const char* name) {
  return reinterpret_cast<cudaError_t (*)(Arguments...)>(driver_entry(name));
}

inline void check_driver(cudaError_t status, const char* operation) {
  if (status != cudaSuccess) throw_for(status, operation, cudaPeekAtLastError());
}

}  // namespace detail::gpu
}  // namespace impel
