// `std::make_unique` for the device system's memory.
#pragma once

#include <impel/allocate_unique.h>
#include <impel/device_allocator.h>

namespace impel::inline IMPEL_BUILD {

/// A `std::unique_ptr` to a `T(args...)` on the device. Reach the item through `*p.get()`.
template <class T, class... Args>
auto device_make_unique(Args&&... args) {
  return impel::allocate_unique<T>(device_allocator<T>(), static_cast<Args&&>(args)...);
}

}  // namespace impel::inline IMPEL_BUILD
