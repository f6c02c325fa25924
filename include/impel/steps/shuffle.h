// Optional step: copies a range in the order that a random permutation gives.
#pragma once

#include <impel/core/mapped.h>
#include <impel/cpu/wide_vectors.h>
#include <impel/detail/random_bijection.h>
#include <impel/iterator/permutation_iterator.h>
#include <impel/steps/direct.h>
#include <impel/steps/transform.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

template <class Backend>
struct shuffle_step {
  template <class Context, class In, class Out>
  IMPEL_HOST_DEVICE static void run(const Context& context, In in, index n, Out out,
                                    random_bijection<index> bijection) {
    if constexpr (runs_in_host_code<Context>) {
      run_in_batches(context, in, n, out, bijection);
    } else {
      steps::transform(context, impel::make_permutation_iterator(in, detail::mapped(bijection, positions())), n, out);
    }
  }

 private:
  /// Computes a group of sources at a time, while memory fetches the items of the groups before.
  template <class Context, class In, class Out>
  static void run_in_batches(const Context& context, In in, index n, Out out, random_bijection<index> bijection) {
    constexpr index group = 64, groups = 8;
    const cpu::tiling batches{n, group * groups};
    steps::for_each_index(context, batches.count(), [=](index batch) {
      const index begin = batches.begin(batch), length = batches.length(batch);
      std::uint64_t sources[groups][group];
      for (index k = 0; k * group < length; ++k) {
        cpu::with_wide_vectors([&] { bijection.map_from(begin + k * group, sources[k]); });
        if (n < cpu::always_parallel) continue;
        for (const std::uint64_t source : sources[k]) {
          serial::prefetch<serial::access::read>(in, static_cast<index>(source));
        }
      }
      for (index k = 0, i = 0; i < length; ++k) {
        const index end = cpu::smaller(i + group, length);
        for (const std::uint64_t* source = sources[k]; i < end; ++i) out[begin + i] = in[static_cast<index>(*source++)];
      }
    });
  }
};

template <class Policy, class In, class Out>
IMPEL_HOST_DEVICE void shuffle(const Policy& policy, In in, index n, Out out, random_bijection<index> bijection) {
  static_assert(random_access<In, Out>, "impel: shuffling needs random access iterators");
  steps::run<shuffle_step>(policy, in, n, out, bijection);
}

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
