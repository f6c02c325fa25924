// The pointers, allocators and memory resources of `impel::tbb`, with its `malloc` and `free`.
#pragma once

#include <impel/detail/system_memory.h>
#include <impel/system/tbb/execution_policy.h>

IMPEL_DEFINE_SYSTEM_MEMORY(tbb)
