// The memory resource of the host system.
#pragma once

#include <impel/detail/basic_resource.h>

namespace impel {

using host_memory_resource = detail::basic_resource<pointer<void, host_system_tag>>;

}  // namespace impel
