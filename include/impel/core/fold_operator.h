// Lets the host steps fold with an operator that takes its operands by mutable reference, as the kernels do.
#pragma once

#include <impel/core/bind_front.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

template <class Op, class A, class B>
concept combines = requires(const callable_t<Op>& op, A a, B b) { op(static_cast<A&&>(a), static_cast<B&&>(b)); };

struct combine_lvalues {
  template <class Op, class A, class B>
  IMPEL_HOST_DEVICE auto operator()(const Op& op, A&& a, B&& b) const {
    return op(a, b);
  }
};

/// Marks a step's argument as the operator of a fold whose sums are `T`s. The step is given a plain functor.
template <class T, class Op>
struct fold_operator {
  Op op;
};

template <class T, class Op>
IMPEL_HOST_DEVICE fold_operator<T, callable_t<Op>> folding(Op op) {
  return {detail::as_callable(std::move(op))};
}

/// Host steps hand over an operand that they are done with as an rvalue, which not every operator accepts.
template <class T, class Op, space Space>
IMPEL_HOST_DEVICE auto rebuild(const fold_operator<T, Op>& whole, lowering<Space>& map) {
  if constexpr (requires { requires Space == space::device || combines<Op, T&, T>; }) {
    return map.function(whole.op);
  } else {
    return map.function(detail::bind_front(combine_lvalues{}, whole.op));
  }
}

}  // namespace impel::detail
IMPEL_SHARED_CODE_END
