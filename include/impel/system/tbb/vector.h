// The vectors whose iterators make algorithms run on `impel::tbb`.
#pragma once

#include <impel/detail/vector_companions.h>
#include <impel/system/tbb/memory.h>

IMPEL_DEFINE_SYSTEM_VECTORS(tbb)
