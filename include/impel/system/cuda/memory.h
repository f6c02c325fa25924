// The pointers, allocators and memory resources of `impel::cuda`, with its `malloc` and `free`.
#pragma once

#include <impel/cuda/universal_memory.h>
#include <impel/detail/system_memory.h>
#include <impel/system/cuda/execution_policy.h>

IMPEL_DEFINE_SYSTEM_MEMORY(cuda)
