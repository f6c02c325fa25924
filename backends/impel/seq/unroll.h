// Unrolls the next loop, once it is vectorized if it can be. GCC does not at -O2, and leaves local arrays in memory.
#pragma once

#if defined(__NVCC__) || defined(__clang__)
#define IMPEL_HOST_UNROLL
#else
#define IMPEL_HOST_UNROLL _Pragma("GCC unroll 8")
#endif
