// `device_reference`, which is defined beside the pointer that gives it.
#pragma once

#include <impel/device_ptr.h>
