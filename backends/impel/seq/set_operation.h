// Walks two sorted ranges side by side, and copies the items that a rule keeps.
#pragma once

#include <impel/seq/items.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail::serial {

/// Where a walk has got to in both ranges and in the output.
template <class Rule, class A, class B, class Out>
struct set_walk {
  A a;
  B b;
  Out out;
  index kept = 0;

  /// Goes on until either range reaches its end.
  template <class Less>
  [[gnu::always_inline]] IMPEL_HOST_DEVICE void until(const A& a_end, const B& b_end, Less& less) {
    while (a != a_end && b != b_end) {
      if (less(*a, *b)) {
        keep_if<Rule::only_in_first>(a);
        ++a;
      } else if (less(*b, *a)) {
        keep_if<Rule::only_in_second>(b);
        ++b;
      } else {
        keep_if<Rule::matched>(a);
        ++a, ++b;
      }
    }
  }

  /// Goes on to the end of both.
  template <class Less>
  [[gnu::always_inline]] IMPEL_HOST_DEVICE void finish(const A& a_end, const B& b_end, Less& less) {
    until(a_end, b_end, less);
    if constexpr (Rule::only_in_first) pass<true>(a, a_end);
    if constexpr (Rule::only_in_second) pass<true>(b, b_end);
  }

  /// Moves `a` or `b` on to `end`.
  template <bool Keeps, class In>
  [[gnu::always_inline]] IMPEL_HOST_DEVICE void pass(In& in, const In& end) {
#ifndef __CUDA_ARCH__
    if constexpr (Keeps && copies_bytes<In, Out>) {
      out = serial::assign_n<transfer::copy>(in, end - in, out);
      kept += end - in;
      in = end;
    }
#endif
    for (; in != end; ++in) keep_if<Keeps>(in);
  }

 private:
  // A range that the rule takes nothing from need not be assignable to the output.
  template <bool Keeps, class In>
  [[gnu::always_inline]] IMPEL_HOST_DEVICE void keep_if(In& in) {
    if constexpr (Keeps) {
      *out = *in;
      ++out;
      ++kept;
    }
  }
};

}  // namespace impel::detail::serial

namespace impel::steps::inline IMPEL_BUILD {

template <serial_backend Backend>
struct set_operation_step<Backend> {
  template <class Context, class A, class B, class Out, class Less, class Rule, class Sink>
  IMPEL_HOST_DEVICE static void run(const Context& /*context*/, A a, index a_length, B b, index b_length, Out out,
                                    Less less, Rule /*rule*/, Sink sink) {
    serial::set_walk<Rule, A, B, Out> walk{a, b, out};
    walk.finish(detail::advanced(a, a_length), detail::advanced(b, b_length), less);
    sink(walk.kept);
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
