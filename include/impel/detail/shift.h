// Moves a range onto itself, some places towards its front.
#pragma once

#include <impel/detail/algorithm.h>
#include <impel/iterator/reverse_iterator.h>
#include <impel/steps/compact.h>
#include <impel/steps/parts/temporary.h>

#include <algorithm>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

struct is_at_least {
  IMPEL_HOST_DEVICE bool operator()(index least, index position) const { return position >= least; }
};

/// The position of the i-th of the items that lie within `places` after the end of a block.
struct seam_position {
  IMPEL_HOST_DEVICE index operator()(index block, index places, index i) const {
    return (i / places + 1) * block + i % places;
  }
};

template <class It>
void move_in_order(It from, index n, It to) {
  serial::assign_n<serial::transfer::move>(from, n, to);
}

/// A shift to the right is one to the left of the reversed range. In this form it can still become a `memmove`.
template <class T>
void move_in_order(reverse_iterator<T*> from, index n, reverse_iterator<T*> to) {
  std::move_backward(from.base() - n, from.base(), to.base());
}

/// Whether `move_in_order` is a `memmove`.
template <class It>
inline constexpr bool moves_bytes = serial::copies_bytes<It, It>;
template <class T>
inline constexpr bool moves_bytes<reverse_iterator<T*>> = moves_bytes<T*>;

inline namespace IMPEL_BUILD {

struct shift_on_host {
  template <class Context, class It>
  void operator()(const Context& context, It items, index kept, index places) const {
    constexpr index worth_threads = 65'536;
    // A `memmove` within the caches ends before other threads have woken and fetched their parts.
    const bool is_quick = moves_bytes<It> && kept * index{sizeof(value_t<It>)} < 6 << 20;
    if (is_quick || steps::suits_one_thread<Context>(kept)) {
      detail::move_in_order(detail::advanced(items, places), kept, items);
    } else if constexpr (random_access<It>) {
      if (places >= worth_threads) {
        // A stretch of `places` items does not overlap its destination.
        for (index at = 0; at < kept; at += places) {
          steps::transform(context, detail::moving_from(items + (at + places)), std::min(places, kept - at),
                           items + at);
        }
      } else {
        in_blocks(context, items, kept, places, std::max(16 * places, worth_threads / 4));
      }
    }
  }

 private:
  /// Each block takes its last items from where the next one writes, so those are set aside first.
  template <class Context, class It>
  static void in_blocks(const Context& context, It items, index kept, index places, index block) {
    const index seams = (kept - 1) / block;
    const auto at_seams = impel::make_permutation_iterator(
        items, detail::mapped(detail::bind_front(seam_position{}, block, places), positions()));
    const auto aside = detail::make_temporary<value_t<It>>(context, detail::moving_from(at_seams), seams * places);
    steps::for_each_index(context, seams + 1, [=, seam_items = aside.data()](index number) {
      const It to = items + number * block;
      if (number == seams) return detail::move_in_order(to + places, kept - number * block, to);
      detail::move_in_order(to + places, block - places, to);
      serial::assign_n<serial::transfer::move>(seam_items + number * places, places, to + (block - places));
    });
  }
};

/// Does `items[i] = move(items[i + places])`, where `0 < places < n`.
template <class Policy, class It>
IMPEL_HOST_DEVICE void shift_down(const Policy& policy, It items, index n, index places) {
  if constexpr (steps::runs_in_host_code<Policy>) {
    steps::run<steps::direct_step>(policy, shift_on_host{}, items, n - places, places);
  } else {
    const auto stays = detail::mapped(detail::bind_front(is_at_least{}, places), positions());
    steps::run<steps::compact_step>(policy, items, stays, n, steps::ignore_result{});
  }
}

}  // namespace IMPEL_BUILD
}  // namespace impel::detail
IMPEL_SHARED_CODE_END
