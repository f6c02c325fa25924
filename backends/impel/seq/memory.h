// The memory of every host backend, and the interface that a backend's `memory` has.
#pragma once

#include <impel/core/policy.h>

#include <cstring>
#include <new>

namespace impel::detail {

struct host_memory {
  /// For containers. Throws `std::bad_alloc`.
  static void* allocate(std::size_t bytes, std::size_t alignment) {
    return ::operator new(bytes, std::align_val_t{alignment});
  }
  static void deallocate(void* address, std::size_t /*bytes*/, std::size_t alignment) noexcept {
    ::operator delete(address, std::align_val_t{alignment});
  }

  /// For one call, in stream order.
  static void* allocate_scratch(const call_options& /*options*/, std::size_t bytes, std::size_t alignment) {
    return allocate(bytes, alignment);
  }
  static void deallocate_scratch(const call_options& /*options*/, void* address, std::size_t bytes,
                                 std::size_t alignment) noexcept {
    deallocate(address, bytes, alignment);
  }

  /// Copies in stream order. Either side may be this backend's memory or the host's.
  static void copy(const call_options& /*options*/, void* to, const void* from, std::size_t bytes) {
    if (bytes > 0) std::memmove(to, from, bytes);
  }

  /// Returns once the work queued so far has ended.
  static void wait(const call_options& /*options*/) {}
};

}  // namespace impel::detail
