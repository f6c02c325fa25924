// Merges two sorted ranges, without branches where the items are cheap to copy.
#pragma once

#include <impel/seq/items.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail::serial {

/// Whether copying an item that is not needed costs less than a mispredicted branch.
template <class T>
concept small_item = plain_item<T> && sizeof(T) <= 32;

/// Whether `assign_either` can serve these iterators.
template <class A, class B, class Out>
concept branch_free =
    random_access<A, B, Out> && std::same_as<value_t<A>, value_t<B>> && small_item<value_t<A>> &&
    std::is_convertible_v<reference_t<A>, value_t<A>> && std::is_convertible_v<reference_t<B>, value_t<A>> &&
    requires(Out out, value_t<A> item) { *out = item; };

/// `*out = second ? *b : *a`, in a form that compilers do not turn into a branch.
template <class A, class B, class Out>
IMPEL_HOST_DEVICE void assign_either(bool second, A a, B b, Out out) {
  if constexpr (std::is_pointer_v<A> && std::is_pointer_v<B>) {
    *out = *(second ? b : a);
  } else {
    value_t<A> from_a = *a, from_b = *b;
    value_t<A>* both[] = {__builtin_addressof(from_a), __builtin_addressof(from_b)};
    *out = *both[second];
  }
}

template <transfer How, class A, class B, class Out, class Less>
IMPEL_HOST_DEVICE void merge_forwards(A a, index a_length, B b, index b_length, Out out, Less& less) {
  for (; a_length > 0 && b_length > 0; ++out) {
    if (less(*b, *a)) {
      serial::assign<How>(b, out);
      ++b, --b_length;
    } else {
      serial::assign<How>(a, out);
      ++a, --a_length;
    }
  }
  serial::assign_n<How>(b, b_length, serial::assign_n<How>(a, a_length, out));
}

/// Without branches each comparison waits for the one before, so this works from both ends at once. Neither end can
/// run off a range in as many steps as the shorter one has items.
template <class A, class B, class Out, class Less>
IMPEL_HOST_DEVICE void merge_inwards(A a, index a_length, B b, index b_length, Out out, Less& less) {
  while (a_length > 0 && b_length > 0) {
    const index steps = serial::smaller(a_length, b_length);
    A a_front = a, a_back = a + a_length;
    B b_front = b, b_back = b + b_length;
    Out out_back = out + (a_length + b_length);
    for (index step = 0; step < steps; ++step) {
      const bool b_is_first = static_cast<bool>(less(*b_front, *a_front));
      serial::assign_either(b_is_first, a_front, b_front, out + step);
      a_front += !b_is_first;
      b_front += b_is_first;

      const bool a_is_last = static_cast<bool>(less(*(b_back - 1), *(a_back - 1)));
      serial::assign_either(!a_is_last, a_back - 1, b_back - 1, --out_back);
      a_back -= a_is_last;
      b_back -= !a_is_last;
    }
    // If `less` is no ordering, as with NaNs, both ends may have taken one item and so lost another.
    if (a_back - a_front < 0 || b_back - b_front < 0) break;
    a = a_front, a_length = a_back - a_front;
    b = b_front, b_length = b_back - b_front;
    out += steps;
  }
  if (a_length + b_length > 0) serial::merge_forwards<transfer::copy>(a, a_length, b, b_length, out, less);
}

template <transfer How, class A, class B, class Out, class Less>
IMPEL_HOST_DEVICE void merge(A a, index a_length, B b, index b_length, Out out, Less& less) {
  if constexpr (branch_free<A, B, Out>) {
    serial::merge_inwards(a, a_length, b, b_length, out, less);
  } else {
    serial::merge_forwards<How>(a, a_length, b, b_length, out, less);
  }
}

}  // namespace impel::detail::serial

namespace impel::steps::inline IMPEL_BUILD {

template <serial_backend Backend>
struct merge_step<Backend> {
  template <class Context, class A, class B, class Out, class Less>
  IMPEL_HOST_DEVICE static void run(const Context& /*context*/, A a, index a_length, B b, index b_length, Out out,
                                    Less less) {
    serial::merge<serial::transfer::copy>(a, a_length, b, b_length, out, less);
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
