// Turns CUDA's error codes into exceptions.
#pragma once

#include <impel/core/error.h>

#include <cuda_runtime_api.h>

namespace impel {

/// The category of `cudaError_t` codes.
inline const std::error_category& cuda_category() noexcept {
  struct category : std::error_category {
    const char* name() const noexcept override { return "cuda"; }
    std::string message(int code) const override {
      const auto error = static_cast<cudaError_t>(code);
      return std::string(cudaGetErrorName(error)) + ": " + cudaGetErrorString(error);
    }
  };
  static const category instance;
  return instance;
}

namespace detail::gpu {

[[noreturn]] inline void fail(cudaError_t status, const char* operation) {
  // The failed call left its error for cudaGetLastError, where the application would take it for its own.
  cudaGetLastError();
  if (status == cudaErrorMemoryAllocation) throw out_of_memory("impel: CUDA is out of memory");
  throw system_error(status, cuda_category(), std::string("impel: ") + operation);
}

/// Throws if a CUDA call failed. Only return values count, so an earlier error of someone else's is left alone.
inline void check(cudaError_t status, const char* operation) {
  if (status != cudaSuccess) fail(status, operation);
}

}  // namespace detail::gpu
}  // namespace impel
