// The vectors whose iterators make algorithms run on `impel::cpp`.
#pragma once

#include <impel/detail/vector_companions.h>
#include <impel/system/cpp/memory.h>

IMPEL_DEFINE_SYSTEM_VECTORS(cpp)
