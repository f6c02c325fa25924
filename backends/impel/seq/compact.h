// Moves the flagged items to the front, one after another.
#pragma once

#include <impel/core/steps.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::steps::inline IMPEL_BUILD {

template <serial_backend Backend>
struct compact_step<Backend> {
  template <class Context, class Items, class Flags, class Sink>
  IMPEL_HOST_DEVICE static void run(const Context& /*context*/, Items items, Flags flags, index n, Sink sink) {
    // Items before the first gap stay put, so none is ever moved onto itself.
    index kept = 0;
    for (; kept < n && *flags; ++flags, ++items) ++kept;

    Items gap = items;
    bool keep = false;
    for (index left = n - kept; left > 0; --left, ++items) {
      const bool keep_next = left > 1 && *++flags;  // It may read the item that is about to move.
      if (keep) {
        *gap = detail::moved(*items);
        ++gap;
        ++kept;
      }
      keep = keep_next;
    }
    sink(kept);
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
