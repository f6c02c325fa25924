// `universal_memory_resource` and its page-locked kin, which are defined beside the device's own.
#pragma once

#include <impel/mr/device_memory_resource.h>
