// The two kinds of memory that both the host and a GPU can use. They need no kernel, so a plain compiler can build
// them.
#pragma once

#include <impel/cuda/memory.h>

namespace impel::detail::gpu {

/// Moves to whichever side touches it.
struct managed_memory {
  static void* allocate(std::size_t bytes, std::size_t alignment) {
    memory::require_alignment(alignment);
    void* address = nullptr;
    if (bytes > 0) check(cudaMallocManaged(&address, bytes, cudaMemAttachGlobal), "allocating managed memory");
    return address;
  }
  static void deallocate(void* address, std::size_t bytes, std::size_t alignment) noexcept {
    memory::deallocate(address, bytes, alignment);
  }
};

/// Stays on the host, page-locked.
struct pinned_memory {
  static void* allocate(std::size_t bytes, std::size_t alignment) {
    memory::require_alignment(alignment);
    void* address = nullptr;
    if (bytes > 0) check(cudaMallocHost(&address, bytes), "allocating page-locked memory");
    return address;
  }
  static void deallocate(void* address, std::size_t /*bytes*/, std::size_t /*alignment*/) noexcept {
    cudaFreeHost(address);
  }
};

}  // namespace impel::detail::gpu
