// A search whose answer needs one more look at memory, which only code that runs where the search does can take.
#pragma once

#include <impel/detail/algorithm.h>
#include <impel/steps/find_first.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

struct sink_after {
  template <class Then, class Sink>
  IMPEL_HOST_DEVICE void operator()(const Then& then, const Sink& sink, index position) const {
    sink(then(position));
  }
};

struct is_length {
  template <class Length>
  IMPEL_HOST_DEVICE bool operator()(Length n, index position) const {
    return position == detail::count_of(n);
  }
};

inline namespace IMPEL_BUILD {

template <class Backend>
struct find_then_step {
  template <class Context, class Flags, class Length, class Then, class Sink>
  IMPEL_HOST_DEVICE static void run(const Context& context, Flags flags, Length n, Then then, Sink sink) {
    steps::find_first_step<Backend>::run(context, flags, n, detail::bind_front(sink_after{}, then, sink));
  }
};

/// `steps::find_first` whose result is the `T` that `then` makes of the position.
template <class T, class Policy, class Flags, class Length, class Then, class Finish = as_is>
IMPEL_HOST_DEVICE auto find_then(const Policy& policy, Flags flags, Length n, Then then, Finish finish = {}) {
  return steps::run_for<find_then_step, T>(policy, finish, flags, n, detail::as_callable(then));
}

/// Finishes with whether all of the flags are false.
template <class Policy, class Flags, class Length, class Finish = as_is>
IMPEL_HOST_DEVICE auto none_flagged(const Policy& policy, Flags flags, Length n, Finish finish = {}) {
  return detail::find_then<bool>(policy, flags, n, detail::bind_front(is_length{}, held<Length>{n}), finish);
}

}  // namespace IMPEL_BUILD

}  // namespace impel::detail
IMPEL_SHARED_CODE_END
