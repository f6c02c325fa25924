// `raw_reference_cast`, under the path at which many Thrust programs look for it.
#pragma once

#include <impel/core/raw.h>
