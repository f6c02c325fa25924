// The memory resources of the device system.
#pragma once

#include <impel/detail/basic_resource.h>
#include <impel/detail/universal_memory.h>

namespace impel::inline IMPEL_CONFIG {

using device_memory_resource = detail::basic_resource<pointer<void, device_system_tag>>;

/// Memory that both the host and the device can use. Under CUDA it is managed memory.
using universal_memory_resource = detail::universal_resource<device_system_tag>;

/// Host memory that the device can use. Under CUDA it is page-locked.
using universal_host_pinned_memory_resource = detail::pinned_resource<device_system_tag>;

}  // namespace impel::inline IMPEL_CONFIG
