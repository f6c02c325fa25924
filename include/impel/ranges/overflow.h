// Finds where an input must stop so that an output of unknown length fits its range.
#pragma once

#include <impel/core/scratch.h>
#include <impel/iterator/tabulate_output_iterator.h>

#include <optional>

namespace impel::detail {

struct keep_one {
  index rank;
  index* kept;

  IMPEL_HOST_DEVICE void operator()(index written, index source) const {
    if (written == rank) *kept = source;
  }
};

inline namespace IMPEL_BUILD {

/// The input position of the first item for which there is no `room`, if there is such an item. Waits for the answer.
/// `rehearse(context, out)` runs the algorithm with each item's position in place of the item, and returns its end.
template <class Policy, class Rehearsal>
std::optional<index> first_overflow(const Policy& policy, index room, Rehearsal rehearse) {
  const auto context = detail::context_of(policy);
  const auto kept = detail::make_scratch<index>(policy, 1);
  const auto out = impel::make_tabulate_output_iterator(keep_one{room, kept.data()});
  if (rehearse(context, out) - out <= room) return std::nullopt;

  using memory = typename backend_of<Policy>::memory;
  index source = 0;
  memory::copy(context.options, &source, kept.data(), sizeof(source));
  memory::wait(context.options);
  return source;
}

}  // namespace IMPEL_BUILD
}  // namespace impel::detail
