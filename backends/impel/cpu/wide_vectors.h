// Lets a loop use AVX2 in a program that is built for any x86-64 CPU.
#pragma once

namespace impel::detail::cpu {

/// Only code that is inlined gains. A user's functor can be of any size, so it is left to the compiler's judgement.
enum class inlining { everything, as_marked };

#if defined(__x86_64__) && !defined(__AVX2__) && !defined(__CUDA_ARCH__)
#define IMPEL_DETECTS_AVX2 1

template <inlining How, class Work>
  requires(How == inlining::everything)
[[gnu::target("avx2"), gnu::flatten]] auto call_with_avx2(const Work& work) {
  return work();
}

template <inlining How, class Work>
[[gnu::target("avx2")]] auto call_with_avx2(const Work& work) {
  return work();
}
#endif

/// Returns `work()`, which is compiled twice.
template <inlining How = inlining::everything, class Work>
auto with_wide_vectors(const Work& work) {
#ifdef IMPEL_DETECTS_AVX2
  if (__builtin_cpu_supports("avx2")) return cpu::call_with_avx2<How>(work);
#endif
  return work();
}

}  // namespace impel::detail::cpu

#undef IMPEL_DETECTS_AVX2
