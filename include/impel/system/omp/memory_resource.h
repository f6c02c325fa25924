// `impel::omp::memory_resource` and its kin, which are defined with the rest of the system's memory.
#pragma once

#include <impel/system/omp/memory.h>
