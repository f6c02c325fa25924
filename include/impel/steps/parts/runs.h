// The parts of a scan that starts afresh with each run of equal keys. Items look ahead to the next key and never back,
// so the output may overwrite the keys.
#pragma once

#include <impel/core/bind_front.h>
#include <impel/core/length.h>
#include <impel/core/mapped.h>
#include <impel/core/run_sums.h>
#include <impel/steps/parts/cursors.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

struct add_within_run {
  template <class Op, class T>
  IMPEL_HOST_DEVICE run_sum<T> operator()(const Op& op, run_sum<T> left, run_sum<T> right) const {
    if (left.ends || right.restarts) return {std::move(right.sum), true, right.ends};
    return {static_cast<T>(op(left.sum, right.sum)), left.restarts, right.ends};
  }
};

struct ends_run {
  template <class Equal, class Length, class Keys>
  IMPEL_HOST_DEVICE bool operator()(const Equal& equal, Length n, Keys key, index position) const {
    const bool is_last = position + 1 >= detail::count_of(n);
    // The last key is compared with itself. With no branch, a GPU thread has the loads of many flags in flight.
    const bool differs = !static_cast<bool>(equal(*key, *detail::advanced(key, is_last ? 0 : 1)));
    return differs || is_last;
  }
};

/// Flags that are true at the last key of each run.
template <class Keys, class Length, class Equal>
IMPEL_HOST_DEVICE auto run_ends(Keys keys, Length n, Equal equal) {
  return detail::mapped(detail::bind_front(ends_run{}, equal, held<Length>{n}), detail::cursors_from(keys),
                        positions());
}

/// Makes the item of an inclusive scan.
template <class T>
struct as_run_sum {
  template <class Value>
  IMPEL_HOST_DEVICE run_sum<T> operator()(Value&& value, bool ends) const {
    return {static_cast<T>(static_cast<Value&&>(value)), false, ends};
  }
};

}  // namespace impel::detail
IMPEL_SHARED_CODE_END
