// Optional step: looks many values up in one sorted range.
#pragma once

#include <impel/core/mapped.h>
#include <impel/seq/merge.h>
#include <impel/steps/direct.h>
#include <impel/steps/parts/bisect.h>
#include <impel/steps/transform.h>
#ifdef __CUDACC__
#include <impel/cuda/search_sorted.cuh>
#endif

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

template <class Backend>
struct search_sorted_step {
  template <class Context, class Items, class Values, class Length, class Out, class Less, class Search>
  IMPEL_HOST_DEVICE static void run(const Context& context, Items items, index n, Values values, Length count, Out out,
                                    Less less, [[maybe_unused]] Search search) {
    if constexpr (runs_in_host_code<Context> && random_access<Items, Values, Out> &&
                  serial::small_item<value_t<Values>>) {
      run_in_batches<Search>(context, items, n, values, count, out, less);
    } else {
      steps::transform(context, detail::mapped(detail::bind_front(search, items, n, less), values), count, out);
    }
  }

 private:
  static constexpr index batch = 32;

  /// Where a bound may still be.
  struct places {
    index first, count;
  };

  /// The values of a batch that lie close together take the same first steps, and then need only one item for each.
  template <class Search, class Items, class T, class Less>
  static places shared_steps(const Items& items, index n, T* wanted, const Less& less) {
    return cpu::with_wide_vectors<cpu::inlining::as_marked>(
        [&items, n, wanted, &less]() __attribute__((always_inline)) {
          places left{0, n + 1};
          for (; left.count > 1; left.count -= left.count / 2) {
            auto&& item = *(items + (left.first + left.count / 2 - 1));
            int later = 0;
            IMPEL_HOST_UNROLL
            for (index i = 0; i < batch; ++i) later += Search::precedes(less, item, wanted[i]) ? 1 : 0;
            // As a branch, this lets the next step begin before the count is known.
            if (later == batch) {
              left.first += left.count / 2;
            } else if (later != 0) {
              break;
            }
          }
          return left;
        });
  }

  /// Halves the ranges of several values in step, so that a CPU takes no branch and overlaps their cache misses.
  template <class Search, class Context, class Items, class Values, class Out, class Less>
  static void run_in_batches(const Context& context, Items items, index n, Values values, index count, Out out,
                             Less less) {
    using T = value_t<Values>;
    steps::for_each_index(context, cpu::divide_up(count, batch), [=](index number) {
      const index begin = number * batch, length = cpu::smaller(count - begin, index{batch});
      alignas(T) unsigned char room[batch * sizeof(T)];
      serial::item_list<T> wanted(reinterpret_cast<T*>(room));
      for (index i = 0; i < length; ++i) wanted.append(static_cast<T>(*(values + (begin + i))));

      auto [shared, choices] =
          length == batch ? shared_steps<Search>(items, n, reinterpret_cast<T*>(room), less) : places{0, n + 1};
      index bounds[batch];
      for (index& bound : bounds) bound = shared;
      for (; choices > 1; choices -= choices / 2) {
        const index half = choices / 2;
        for (index i = 0; i < length; ++i) {
          bounds[i] += half & -index{Search::precedes(less, *(items + (bounds[i] + half - 1)), wanted[i])};
        }
      }
      for (index i = 0; i < length; ++i) *(out + (begin + i)) = Search::answer(items, n, less, wanted[i], bounds[i]);
    });
  }
};

template <class Policy, class Items, class Values, class Length, class Out, class Less, class Search>
IMPEL_HOST_DEVICE void search_sorted(const Policy& policy, Items items, index n, Values values, Length count, Out out,
                                     Less less, Search search) {
  steps::run<search_sorted_step>(policy, items, n, values, count, out, detail::as_callable(less), search);
}

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
