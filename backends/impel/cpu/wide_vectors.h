// Lets a loop use AVX2 in a program that is built for any x86-64 CPU.
#pragma once

namespace impel::detail::cpu {

#if defined(__x86_64__) && !defined(__AVX2__) && !defined(__CUDA_ARCH__)
#define IMPEL_DETECTS_AVX2 1

template <class Work>
[[gnu::target("avx2"), gnu::flatten]] auto call_with_avx2(const Work& work) {
  return work();
}
#endif

/// Returns `work()`. That is compiled twice with all that it calls, so it should hold no code of the user's.
template <class Work>
auto with_wide_vectors(const Work& work) {
#ifdef IMPEL_DETECTS_AVX2
  if (__builtin_cpu_supports("avx2")) return cpu::call_with_avx2(work);
#endif
  return work();
}

}  // namespace impel::detail::cpu

#undef IMPEL_DETECTS_AVX2
