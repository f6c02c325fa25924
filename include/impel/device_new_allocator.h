// An allocator of the memory that device_new uses.
#pragma once

#include <impel/device_delete.h>
#include <impel/device_new.h>

namespace impel::inline IMPEL_CONFIG {

/// Like any allocator it constructs nothing, which leaves it the same as `device_malloc_allocator`.
template <class T>
using device_new_allocator = device_malloc_allocator<T>;

}  // namespace impel::inline IMPEL_CONFIG
