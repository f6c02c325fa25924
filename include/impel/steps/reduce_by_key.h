// Optional step: folds each run of equal keys. By default a scan finds the sums, and a selection the keys.
#pragma once

#include <impel/cpu/reduce_by_key.h>
#include <impel/cpu/tree_runs.h>
#include <impel/seq/reduce_by_key.h>
#include <impel/steps/parts/run_starts.h>
#include <impel/steps/parts/runs.h>
#include <impel/steps/parts/writer.h>
#include <impel/steps/scan.h>
#include <impel/steps/select.h>
#ifdef __CUDACC__
#include <impel/cuda/reduce_by_key.cuh>
#endif

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

template <class T>
struct as_numbered_run_sum {
  template <class Value>
  IMPEL_HOST_DEVICE numbered_run_sum<T> operator()(Value&& value, bool ends) const {
    return {as_run_sum<T>{}(static_cast<Value&&>(value), ends), ends ? 1 : 0};
  }
};

struct add_numbered_run_sums {
  template <class Op, class T>
  IMPEL_HOST_DEVICE numbered_run_sum<T> operator()(const Op& op, const numbered_run_sum<T>& left,
                                                   const numbered_run_sum<T>& right) const {
    return {add_within_run{}(op, left.run, right.run), left.ended + right.ended};
  }
};

struct write_run_total {
  template <class Out, class T>
  IMPEL_HOST_DEVICE void operator()(Out out, positions /*at*/, const numbered_run_sum<T>& item) const {
    if (item.run.ends) out[item.ended - 1] = item.run.sum;
  }
};

}  // namespace impel::detail

namespace impel::steps::inline IMPEL_BUILD {

template <grouping Grouping>
struct reduce_by_key_with_scan {
  template <class Context, class Keys, class Values, class Length, class KeysOut, class ValuesOut, class Equal,
            class Op, class Sink>
  IMPEL_HOST_DEVICE static void run(const Context& context, Keys keys, Values values, Length n, KeysOut keys_out,
                                    ValuesOut values_out, Equal equal, Op op, Sink sink) {
    using T = value_t<Values>;
    steps::scan(context.template with_grouping<Grouping>(),
                detail::mapped(as_numbered_run_sum<T>{}, values, detail::run_ends(keys, n, equal)), n,
                detail::writer<numbered_run_sum<T>>(detail::bind_front(write_run_total{}, values_out), positions()),
                inclusive<numbered_run_sum<T>>{}, detail::bind_front(add_numbered_run_sums{}, op));
    steps::start<select_step>(context, keys, detail::run_starts(keys, equal), n, keys_out, sink);
  }
};

template <class Backend>
struct reduce_by_key_step : reduce_by_key_with_scan<grouping::fastest> {};

template <class Backend>
struct reproducible_reduce_by_key_step : reduce_by_key_with_scan<grouping::fixed_tree> {};

template <class Policy, class Keys, class Values, class Length, class KeysOut, class ValuesOut, class Equal, class Op,
          class Finish = as_is>
IMPEL_HOST_DEVICE auto reduce_by_key(const Policy& policy, Keys keys, Values values, Length n, KeysOut keys_out,
                                     ValuesOut values_out, Equal equal, Op op, Finish finish = {}) {
  const auto same = detail::as_callable(equal);
  const auto add = detail::folding<value_t<Values>>(op);
  if constexpr (follows_fixed_tree<Policy, value_t<Values>>) {
    return steps::run_for<reproducible_reduce_by_key_step, index>(policy, finish, keys, values, n, keys_out, values_out,
                                                                  same, add);
  } else {
    return steps::run_for<reduce_by_key_step, index>(policy, finish, keys, values, n, keys_out, values_out, same, add);
  }
}

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
