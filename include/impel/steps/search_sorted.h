// Optional step: looks many values up in one sorted range.
#pragma once

#include <impel/core/mapped.h>
#include <impel/detail/bisect.h>
#include <impel/steps/transform.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

template <class Backend>
struct search_sorted_step {
  template <class Context, class Items, class Values, class Length, class Out, class Less, class Search>
  IMPEL_HOST_DEVICE static void run(const Context& context, Items items, index n, Values values, Length count, Out out,
                                    Less less, Search search) {
    steps::transform(context, detail::mapped(detail::bind_front(search, items, n, less), values), count, out);
  }
};

template <class Policy, class Items, class Values, class Length, class Out, class Less, class Search>
IMPEL_HOST_DEVICE void search_sorted(const Policy& policy, Items items, index n, Values values, Length count, Out out,
                                     Less less, Search search) {
  steps::run<search_sorted_step>(policy, items, n, values, count, out, detail::as_callable(less), search);
}

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
