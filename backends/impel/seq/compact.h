// Moves the flagged items to the front, one after another.
#pragma once

#include <impel/core/steps.h>
#include <impel/seq/unroll.h>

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
    const auto pass_item = [&] {
      if (keep) {
        *gap = detail::moved(*items);
        ++gap;
        ++kept;
      }
    };
    IMPEL_HOST_UNROLL
    for (index left = n - kept; left > 1; --left, ++items) {
      const bool keep_next = static_cast<bool>(*++flags);  // It may read the item that is about to move.
      pass_item();
      keep = keep_next;
    }
    pass_item();
    sink(kept);
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
