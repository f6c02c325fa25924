// The pointers, allocators and memory resources of `impel::cpp`, with its `malloc` and `free`.
#pragma once

#include <impel/detail/system_memory.h>
#include <impel/system/cpp/execution_policy.h>

IMPEL_DEFINE_SYSTEM_MEMORY(cpp)
