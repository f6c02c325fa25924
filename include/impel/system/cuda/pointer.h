// `impel::cuda::pointer` and its kin, which are defined with the rest of the system's memory.
#pragma once

#include <impel/system/cuda/memory.h>
