// A merge sort that goes back and forth between the items and a buffer. It does not recurse: a GPU thread has little
// stack.
#pragma once

#include <impel/seq/merge.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail::serial {

/// Sorts up to this length take no scratch, which a GPU thread would have to get from a small, slow heap.
template <class T>
IMPEL_HOST_DEVICE constexpr index insertion_sort_limit() {
#ifdef __CUDA_ARCH__
  return 128;
#else
  return small_item<T> ? 32 : 16;
#endif
}

template <class Items, class Less>
IMPEL_HOST_DEVICE void insertion_sort(Items items, index n, Less& less) {
  for (index i = 1; i < n; ++i) {
    if (!less(*(items + i), *(items + (i - 1)))) continue;
    // A lifted item is of another type than a proxy, and `less` may insist on two of one. So the place is found first.
    constexpr bool has_proxies = !std::is_reference_v<reference_t<Items>>;
    index place = has_proxies ? i - 1 : 0, gap = i;
    while (place > 0 && less(*(items + i), *(items + (place - 1)))) --place;

    value_t<Items> item = detail::moved(*(items + i));
    while (gap > place) {
      *(items + gap) = detail::moved(*(items + (gap - 1)));
      --gap;
      if constexpr (!has_proxies) {
        if (gap > 0 && !less(item, *(items + (gap - 1)))) break;
      }
    }
    *(items + gap) = std::move(item);
  }
}

template <class Items, class Less>
IMPEL_HOST_DEVICE bool in_order(Items items, index n, Less& less) {
  for (; n > 1; --n, ++items) {
    if (less(*(items + 1), *items)) return false;
  }
  return true;
}

/// Whether each item is less than the one before, so that reversing them is a stable sort.
template <class Items, class Less>
IMPEL_HOST_DEVICE bool in_reverse_order(Items items, index n, Less& less) {
  for (; n > 1; --n, ++items) {
    if (!less(*(items + 1), *items)) return false;
  }
  return true;
}

/// Whether a CPU can guess the outcome of most comparisons. If so, branching on them is the faster way to merge.
enum class outcomes { random, predictable };

/// Looks at some neighbours, to see whether the items nearly always go one way.
template <class Items, class Less>
IMPEL_HOST_DEVICE outcomes guess_outcomes(Items items, index n, Less& less) {
  constexpr index samples = 48;
  if (n < 4 * samples) return outcomes::random;
  const index stride = (n / samples - 1) | 1;
  index rises = 0, falls = 0;
  for (index i = 0; i < samples; ++i) {
    const Items item = items + i * stride;
    rises += static_cast<bool>(less(*item, *(item + 1)));
    falls += static_cast<bool>(less(*(item + 1), *item));
  }
  return serial::smaller(rises, falls) <= samples / 24 ? outcomes::predictable : outcomes::random;
}

/// Merges two runs of a sort. They are often in order already, or in reverse order.
template <class From, class To, class Less>
IMPEL_HOST_DEVICE void merge_runs(From a, index a_length, From b, index b_length, To to, Less& less,
                                  outcomes expected = outcomes::random) {
  constexpr index worth_asking = 16;
  if (a_length >= worth_asking && b_length >= worth_asking) {
    if (!less(*b, *(a + (a_length - 1)))) {
      serial::assign_n<transfer::move>(b, b_length, serial::assign_n<transfer::move>(a, a_length, to));
      return;
    }
    if (less(*(b + (b_length - 1)), *a)) {
      serial::assign_n<transfer::move>(a, a_length, serial::assign_n<transfer::move>(b, b_length, to));
      return;
    }
  }
  // Long runs that are each in order may still interleave at random.
  if (expected == outcomes::predictable && a_length <= 1024) {
    serial::merge_forwards<transfer::move>(a, a_length, b, b_length, to, less);
  } else {
    serial::merge<transfer::move>(a, a_length, b, b_length, to, less);
  }
}

/// Merges each two neighbouring runs of `width` items.
template <class From, class To, class Less>
IMPEL_HOST_DEVICE void merge_pass(From from, To to, index n, index width, Less& less, outcomes expected) {
  index begin = 0;
  if constexpr (branch_free<From, From, To>) {
    // Short runs are not worth cutting in two, so two pairs of them are merged side by side.
    const inward_merger<From, From, To, Less> merger{from, from, to, less};
    for (; expected == outcomes::random && width <= 256 && begin + 4 * width <= n; begin += 4 * width) {
      const index second = begin + width, third = second + width, fourth = third + width;
      // Both pairs are seldom in order by chance, so asking costs little.
      const auto rises_at = [&](index run) { return !less(*(from + run), *(from + (run - 1))); };
      if (width >= 4 && rises_at(second) && rises_at(fourth)) {
        serial::assign_n<transfer::move>(from + begin, 4 * width, to + begin);
        continue;
      }
      merger.merge({{begin, second}, {second, third}, begin}, {{third, fourth}, {fourth, fourth + width}, third});
    }
  }
  for (; begin < n; begin += 2 * width) {
    const index middle = serial::smaller(begin + width, n), end = serial::smaller(middle + width, n);
    serial::merge_runs(from + begin, middle - begin, from + middle, end - middle, to + begin, less, expected);
  }
}

/// Where merge passes that begin with runs of `width` items in the source leave their result.
IMPEL_HOST_DEVICE constexpr side side_after_merging(index n, index width) {
  side at = side::source;
  for (; width < n; width *= 2) at = serial::opposite(at);
  return at;
}

/// Sorts each run of `width` items in place. Runs of two small items take no branch.
template <class Items, class Less>
IMPEL_HOST_DEVICE void sort_runs(Items items, index n, index width, Less& less) {
  if (width > 2) {
    for (index i = 0; i < n; i += width) serial::insertion_sort(items + i, serial::smaller(width, n - i), less);
  } else if constexpr (small_item<value_t<Items>>) {
    for (; width == 2 && n > 1; n -= 2, items += 2) {
      const bool swap = static_cast<bool>(less(*(items + 1), *items));
      value_t<Items> low = *(items + swap), high = *(items + !swap);
      *items = low;
      *(items + 1) = high;
    }
  }
}

/// Sorts the items of `source` into the range that `result` names. Both ranges must be assignable.
template <class Source, class Spare, class Less>
IMPEL_HOST_DEVICE void merge_sort(Source source, Spare spare, index n, side result, Less& less) {
  side at = side::source;
  if (serial::in_reverse_order(source, n, less)) {
    for (index i = 0; i < n; ++i) *(spare + i) = detail::moved(*(source + (n - 1 - i)));
    if (result == side::source) serial::assign_n<transfer::move>(spare, n, source);
    return;
  }
  if (!serial::in_order(source, n, less)) {
    constexpr bool is_small = small_item<value_t<Source>>;
    const outcomes expected = is_small ? serial::guess_outcomes(source, n, less) : outcomes::random;
    // Of two widths, the one whose passes end on the right side.
    index width = is_small && expected == outcomes::random ? 1 : 4;
    if (serial::side_after_merging(n, width) != result) width *= 2;
    serial::sort_runs(source, n, width, less);
    for (; width < n; width *= 2, at = serial::opposite(at)) {
      if (at == side::source) {
        serial::merge_pass(source, spare, n, width, less, expected);
      } else {
        serial::merge_pass(spare, source, n, width, less, expected);
      }
    }
  }
  if (at != result) serial::assign_n<transfer::move>(source, n, spare);
}

}  // namespace impel::detail::serial

namespace impel::steps::inline IMPEL_BUILD {

template <serial_backend Backend>
struct stable_sort_step<Backend> {
  template <class Context, class Items, class Less>
  IMPEL_HOST_DEVICE static void run(const Context& context, Items items, index n, Less less) {
    using T = value_t<Items>;
    if (n <= serial::insertion_sort_limit<T>()) return serial::insertion_sort(items, n, less);
    if (serial::in_order(items, n, less)) return;
    const auto buffer = detail::make_scratch<T>(context, n);
    if constexpr (serial::plain_item<T>) {
      serial::merge_sort(items, buffer.data(), n, serial::side::source, less);
    } else {
      serial::item_list<T> moved_items(buffer.data());
      moved_items.move_in(items, n);
      serial::merge_sort(buffer.data(), items, n, serial::side::spare, less);
    }
  }
};

}  // namespace impel::steps::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
