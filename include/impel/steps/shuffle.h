// Optional step: copies a range in the order that a random permutation gives.
#pragma once

#include <impel/core/mapped.h>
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
    index done = 0;
    if constexpr (runs_in_host_code<Context>) done = run_whole_batches(context, in, n, out, bijection);
    const auto sources = detail::mapped(bijection, positions(done));
    steps::transform(context, impel::make_permutation_iterator(in, sources), n - done, out + done);
  }

 private:
  /// A CPU overlaps its cache misses only if little work lies between them.
  template <class Context, class In, class Out>
  static index run_whole_batches(const Context& context, In in, index n, Out out, random_bijection<index> bijection) {
    constexpr int batch = 64;
    steps::for_each_index(context, n / batch, [=](index number) {
      std::uint64_t sources[batch];
      bijection.map_from(number * batch, sources);
      for (int i = 0; i < batch; ++i) out[number * batch + i] = in[static_cast<index>(sources[i])];
    });
    return n - n % batch;
  }
};

template <class Policy, class In, class Out>
IMPEL_HOST_DEVICE void shuffle(const Policy& policy, In in, index n, Out out, random_bijection<index> bijection) {
  static_assert(random_access<In, Out>, "impel: shuffling needs random access iterators");
  steps::run<shuffle_step>(policy, in, n, out, bijection);
}

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
