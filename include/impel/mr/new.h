// The memory resource of `new` and `delete`.
#pragma once

#include <impel/detail/basic_resource.h>

namespace impel::mr {

/// Allocates with the global `operator new`, at any alignment.
class new_delete_resource_base : public detail::basic_resource<void*, detail::host_memory> {};

class new_delete_resource final : public new_delete_resource_base {};

}  // namespace impel::mr
