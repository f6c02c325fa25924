// The configuration macros, under the path at which many Thrust programs look for them.
#pragma once

#include <impel/core/config.h>
