// What CUDA knows about an address.
#pragma once

#include <impel/cuda/runtime/device_state.h>

#include <cstdint>

namespace impel::detail::gpu {

/// Some `CUpointer_attribute`s, since <cuda.h> is slow to compile.
enum class address_attribute { memory_type = 2, is_managed = 8, range_start = 11, range_size = 12 };

/// Zero for an address that CUDA does not know. The driver answers in half the time that the runtime takes.
template <class T>
T attribute_of(const void* address, address_attribute wanted) {
  static const auto query =
      driver_function<unsigned, const address_attribute*, void* const*, const void*>("cuPointerGetAttributes");
  T value{};
  void* const answer = &value;
  if (query(1, &wanted, &answer, address) == cudaSuccess && value != T{}) return value;
  current_context_id();  // This may be the thread's first use of CUDA.
  check_driver(query(1, &wanted, &answer, address), "looking up an address");
  return value;
}

/// The driver's `CUmemorytype`. Managed memory counts as the device's, and all that CUDA does not know as pageable.
enum class memory_kind : unsigned { pageable, pinned, device };

[[gnu::noinline]] inline memory_kind kind_of(const void* address) {
  return gpu::attribute_of<memory_kind>(address, address_attribute::memory_type);
}

inline bool is_pageable(const void* address) { return kind_of(address) == memory_kind::pageable; }

/// Unlike managed memory, which may move to the host.
inline bool stays_on_device(const void* address) {
  return kind_of(address) == memory_kind::device &&
         gpu::attribute_of<unsigned>(address, address_attribute::is_managed) == 0;
}

/// The end of the allocation that holds `address`, or 0 if it is not in device or managed memory. For memory that was
/// mapped piece by piece, it is the end of the reserved addresses.
inline std::intptr_t allocation_end(std::intptr_t address) {
  const auto* const place = reinterpret_cast<const void*>(address);  // NOLINT(performance-no-int-to-ptr)
  if (kind_of(place) != memory_kind::device) return 0;
  return static_cast<std::intptr_t>(gpu::attribute_of<std::uintptr_t>(place, address_attribute::range_start) +
                                    gpu::attribute_of<std::size_t>(place, address_attribute::range_size));
}

}  // namespace impel::detail::gpu
