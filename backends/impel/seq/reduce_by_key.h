// Folds each run of equal keys from left to right.
#pragma once

#include <impel/core/steps.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

template <serial_backend Backend>
struct reduce_by_key_step<Backend> {
  template <class Context, class Keys, class Values, class KeysOut, class ValuesOut, class Equal, class Op, class Sink>
  IMPEL_HOST_DEVICE static void run(const Context& /*context*/, Keys keys, Values values, index n, KeysOut keys_out,
                                    ValuesOut values_out, Equal equal, Op op, Sink sink) {
    using T = value_t<Values>;
    index runs = 0;
    for (; n > 0; ++runs, ++keys_out, ++values_out) {
      Keys head = keys;
      auto sum = static_cast<T>(*values);
      for (Keys left = keys; ++keys, ++values, --n > 0 && equal(*left, *keys); ++left) {
        sum = static_cast<T>(op(sum, static_cast<T>(*values)));
      }
      *keys_out = *head;
      *values_out = std::move(sum);
    }
    sink(runs);
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
