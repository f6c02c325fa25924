// Optional step: scans each run of equal keys by itself. By default it is a scan whose sums know where runs end.
#pragma once

#include <impel/cpu/tree_runs.h>
#include <impel/steps/parts/run_tiles.h>
#include <impel/steps/parts/runs.h>
#include <impel/steps/parts/writer.h>
#include <impel/steps/scan.h>
#ifdef __CUDACC__
#include <impel/cuda/scan_by_key.cuh>
#endif

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

/// Makes the item of an exclusive scan by key. A run's last value adds to no output, so the next run's `init` stands
/// in.
template <class T>
struct as_run_sum_or_init {
  T init;

  template <class Value>
  IMPEL_HOST_DEVICE run_sum<T> operator()(Value&& value, bool ends) const {
    return {ends ? init : static_cast<T>(static_cast<Value&&>(value)), ends, false};
  }
};

struct write_sum {
  template <class Out, class T>
  IMPEL_HOST_DEVICE void operator()(Out out, const run_sum<T>& item) const {
    *out = item.sum;
  }
};

}  // namespace impel::detail

namespace impel::steps::inline IMPEL_BUILD {

template <grouping Grouping>
struct scan_by_key_with_scan {
  template <class Context, class Keys, class Values, class Length, class Out, class Start, class Equal, class Op>
  IMPEL_HOST_DEVICE static void run(const Context& context, Keys keys, Values values, Length n, Out out, Start start,
                                    Equal equal, Op op) {
    using T = typename Start::value_type;
    const auto policy = context.template with_grouping<Grouping>();
    const auto ends = detail::run_ends(keys, n, equal);
    const auto sums = detail::writer<run_sum<T>>(write_sum{}, out);
    const auto add = detail::bind_front(add_within_run{}, op);
    if constexpr (Start::is_exclusive) {
      steps::scan(policy, detail::mapped(as_run_sum_or_init<T>{start.init}, values, ends), n, sums,
                  exclusive_from<run_sum<T>>{{start.init, true, false}}, add);
    } else {
      steps::scan(policy, detail::mapped(as_run_sum<T>{}, values, ends), n, sums, inclusive<run_sum<T>>{}, add);
    }
  }
};

template <class Backend>
struct scan_by_key_step : scan_by_key_with_scan<grouping::fastest> {};

template <class Backend>
struct reproducible_scan_by_key_step : scan_by_key_with_scan<grouping::fixed_tree> {};

template <class Policy, class Keys, class Values, class Length, class Out, class Start, class Equal, class Op>
IMPEL_HOST_DEVICE void scan_by_key(const Policy& policy, Keys keys, Values values, Length n, Out out, Start start,
                                   Equal equal, Op op) {
  if constexpr (follows_fixed_tree<Policy, typename Start::value_type>) {
    steps::run<reproducible_scan_by_key_step>(policy, keys, values, n, out, held<Start>{start},
                                              detail::as_callable(equal), detail::as_callable(op));
  } else if constexpr (runs_in_host_code<Policy>) {
    steps::run<direct_step>(policy, scan_runs_by_tile<Start>{}, keys, n, values, out, held<Start>{start},
                            detail::as_callable(equal), detail::as_callable(op));
  } else {
    steps::run<scan_by_key_step>(policy, keys, values, n, out, held<Start>{start}, detail::as_callable(equal),
                                 detail::as_callable(op));
  }
}

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
