// `impel::tbb::memory_resource` and its kin, which are defined with the rest of the system's memory.
#pragma once

#include <impel/system/tbb/memory.h>
