// The pointers, allocators and memory resources of `impel::omp`, with its `malloc` and `free`.
#pragma once

#include <impel/detail/system_memory.h>
#include <impel/system/omp/execution_policy.h>

IMPEL_DEFINE_SYSTEM_MEMORY(omp)
