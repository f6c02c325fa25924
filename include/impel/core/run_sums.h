// The sums of a scan that starts afresh with each run of equal keys. Their sizes shape the tree of a reproducible one.
#pragma once

#include <impel/core/config.h>

namespace impel::detail {

/// The fold of some neighbouring values, as far back as the last start of a run among them.
template <class T>
struct run_sum {
  T sum;
  bool restarts;  ///< Nothing before these values adds to `sum`.
  bool ends;      ///< `sum` adds to nothing after them.
};

/// A `run_sum` that also counts the runs that have ended, which tells where each total belongs.
template <class T>
struct numbered_run_sum {
  run_sum<T> run;
  index ended;
};

}  // namespace impel::detail
