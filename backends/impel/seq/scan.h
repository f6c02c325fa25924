// Writes running folds from left to right.
#pragma once

#include <impel/core/steps.h>
#include <impel/seq/unroll.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail::serial {

/// Returns the last sum. Moves `in` and `out` past the `n` items.
template <bool Exclusive, class T, class In, class Out, class Op>
[[gnu::always_inline]] IMPEL_HOST_DEVICE inline T scan(T sum, In& in, index n, Out& out, Op& op) {
  IMPEL_HOST_UNROLL
  for (; n > 0; --n, ++in, ++out) {
    auto item = static_cast<T>(*in);  // Before `out` overwrites it.
    if constexpr (Exclusive) *out = sum;
    sum = static_cast<T>(op(sum, std::move(item)));
    if constexpr (!Exclusive) *out = sum;
  }
  return sum;
}

}  // namespace impel::detail::serial

namespace impel::steps::inline IMPEL_BUILD {

template <serial_backend Backend>
struct scan_step<Backend> {
  template <class Context, class In, class Out, class Start, class Op>
  IMPEL_HOST_DEVICE static void run(const Context& context, In in, index n, Out out, Start start, Op op) {
    using T = typename Start::value_type;
    if (n == 0) return;
    if constexpr (Start::is_exclusive) {
      T last = serial::scan<true>(std::move(start.init), in, n - 1, out, op);
      *out = last;
      ++out;
    } else if constexpr (Start::has_init) {
      serial::scan<false>(std::move(start.init), in, n, out, op);
    } else {
      inclusive_from<T> rest{static_cast<T>(*in)};
      *out = rest.init;
      run(context, ++in, n - 1, ++out, std::move(rest), op);
    }
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
