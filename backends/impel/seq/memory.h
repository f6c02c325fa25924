// The memory of every host backend, and the interface that a backend's `memory` has.
#pragma once

#include <impel/core/policy.h>

#include <cstdint>
#include <cstring>
#include <new>

#ifdef __linux__
#include <sys/mman.h>
#endif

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
    void* address = allocate(bytes, alignment);
    prefer_huge_pages(address, bytes);
    return address;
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

 private:
  /// Large scratch is fresh from the system on every call. In small pages, touching it takes longer than sorting it.
  static void prefer_huge_pages([[maybe_unused]] void* address, [[maybe_unused]] std::size_t bytes) {
#ifdef MADV_HUGEPAGE
    constexpr std::size_t page = std::size_t{2} << 20;
    if (bytes < 4 * page) return;
    const std::size_t skipped = (0 - reinterpret_cast<std::uintptr_t>(address)) % page;
    ::madvise(static_cast<char*>(address) + skipped, (bytes - skipped) / page * page, MADV_HUGEPAGE);
#endif
  }
};

}  // namespace impel::detail
