// The contract between algorithms and backends.
//
// A backend is a type with `runs_in` and `memory` (see seq/memory.h). It implements a step by specializing the step's
// class with a static `run`. The required steps give it the whole library; steps/ derives each optional one from them.
//
// What every `run` can count on, and must do:
// - `context` is a policy without a destination. It supplies the stream, and memory through `make_scratch`.
// - Iterators and functors are lowered: contiguous ranges are raw pointers, and every reference is a plain one. They
//   are random access, except that seq/ is given all other kinds too. Each thread calls its own copy of a functor.
// - A length is an `index`. A device backend may also get a `deferred_length` for `n`. Any length may be zero.
// - A functor sees real items only, and may see one more than once unless the step says otherwise.
// - `sink(result)` is called exactly once, where the step runs and in stream order.
// - A device step only enqueues work. A host step has ended when it returns, and lets exceptions through.
#pragma once

#include <impel/core/length.h>
#include <impel/core/result.h>
#include <impel/core/scratch.h>
#include <impel/core/standard_iterators.h>

namespace impel::detail {

/// How a scan begins. Its items are converted to `T`, which is also the type of every sum.
template <class T>
struct inclusive {
  using value_type = T;
  static constexpr bool has_init = false, is_exclusive = false;
};

template <class T>
struct inclusive_from {
  using value_type = T;
  static constexpr bool has_init = true, is_exclusive = false;
  T init;
};

template <class T>
struct exclusive_from {
  using value_type = T;
  static constexpr bool has_init = true, is_exclusive = true;
  T init;
};

enum class sort_order { ascending, descending };

/// What a partition promises of the order within each of its groups.
enum class group_order { kept, open };

/// Stands for the values of a sort that has only keys.
struct no_values {};

/// The number of a histogram's bin.
using bin_number = std::uint32_t;

/// Which items a set operation keeps. The i-th of some equal items in one range matches the i-th in the other.
template <bool OnlyInFirst, bool OnlyInSecond, bool Matched>
struct set_rule {
  static constexpr bool only_in_first = OnlyInFirst, only_in_second = OnlyInSecond;
  static constexpr bool matched = Matched;  ///< Taken from the first range.
};
using union_rule = set_rule<true, true, true>;
using intersection_rule = set_rule<false, false, true>;
using difference_rule = set_rule<true, false, false>;
using symmetric_difference_rule = set_rule<true, true, false>;

}  // namespace impel::detail

namespace impel::steps {
using namespace detail;

inline namespace IMPEL_BUILD {

// ---- Required ----

/// `run(context, n, f)` calls `f(i)` once for each `i` below `n`.
template <class Backend>
struct for_each_index_step;

/// `run(context, in, n, init, op, sink)` gives `sink` the fold of `init` and the items, each read once and converted to
/// the type of `init`. Operands stay in order unless `commutes<Op, T>`. The same input gives the same bits every time.
template <class Backend>
struct reduce_step;

/// `run(context, flags, n, sink)` gives `sink` the position of the first true flag, or `n`.
template <class Backend>
struct find_first_step;

/// `run(context, in, n, out, start, op)` writes running folds, with operands in order and the same bits every time.
/// `start` is `inclusive`, `inclusive_from` or `exclusive_from`. `in[i]` may read what `out[i]` writes and, if
/// neither is a pointer, what `out[i + 1]` does.
template <class Backend>
struct scan_step;

/// `run(context, in, flags, n, out, sink)` assigns the items whose flag is true to `out`, in order, and gives `sink`
/// their number. Each flag is read once, and may itself read `in[i]` and `in[i - 1]` but no other of the items, of
/// which it may be shown copies. `out` overlaps no input.
template <class Backend>
struct select_step;

/// `run(context, a, a_length, b, b_length, out, less)` merges sorted ranges. Of equal items, those of `a` come first.
template <class Backend>
struct merge_step;

/// `run(context, items, n, less)` sorts in place and keeps equal items in order. On the host, items need only be
/// movable. If memory runs out, the items are as they were.
template <class Backend>
struct stable_sort_step;

// ---- Optional ----

/// `run(context, in, n, out)` does `out[i] = in[i]` once for each `i`. `in[i]` may read what `out[i]` writes.
template <class Backend>
struct transform_step;

/// `reduce_step` and `scan_step` in the order of core/fixed_tree.h. Making an item must not fuse with adding it.
template <class Backend>
struct reproducible_reduce_step;
template <class Backend>
struct reproducible_scan_step;

/// `run(context, numbers, n)` reverses an array of numbers in place.
template <class Backend>
struct reverse_step;

/// `run(context, items, flags, n, sink)` is `select` in place: it moves the flagged items to the front. `flags[i]` may
/// read `items[i]` and `items[i - 1]`, and sees them as they were before the call.
template <class Backend>
struct compact_step;

/// `run(context, in, flags, n, out_true, out_false, sink)` is `select` that also writes the other items, in order.
/// The sequential step lets `out_true` be `in`.
template <class Backend>
struct partition_step;

/// `run(context, items, flags, n, order, sink)`, with `order` an `integral_constant` of a `group_order`, moves the
/// flagged ones of some plain items before the others, the same way on every run. It gives `sink` their number. Each
/// flag is read once. `flags[i]` may read `items[i]`, and sees it as it was before the call.
template <class Backend>
struct partition_in_place_step;

/// `run(context, in, n, is_first, is_second, out_first, out_second, out_rest, sink)` copies each item, in order, to the
/// output of the first test that it passes, and gives `sink` the counts as an `index_triple`. No test is made twice.
template <class Backend>
struct three_way_partition_step;

/// `run(context, samples, n, bin_of, counts, size)` sets each of the `size > 0` counts to the number of samples for
/// which `bin_of` gives its `bin_number`, converted to its type. Greater numbers are ignored.
template <class Backend>
struct histogram_step;

/// `run(context, keys, n, less, lottery, list, sink)` lists, rising, at most `lottery.capacity` positions, and gives
/// `sink` their number. Among them are the first `lottery.k > 0` that a stable sort would give, or all if `n` is less.
template <class Backend>
struct shortlist_step;

/// `run(context, keys, values, n, keys_out, values_out, equal, op, sink)` writes the first key and the fold of the
/// values of each run of neighbours for which `equal(left, right)` holds. It gives `sink` the number of runs.
template <class Backend>
struct reduce_by_key_step;

/// `run(context, keys, values, n, out, start, equal, op)` is `scan` of the values of each such run by themselves.
/// `start` is `inclusive` or `exclusive_from`. `out` may be `keys` or `values`.
template <class Backend>
struct scan_by_key_step;

/// The two steps by key, with the bits that `reproducible_scan_step` gives the sums of core/run_sums.h.
template <class Backend>
struct reproducible_reduce_by_key_step;
template <class Backend>
struct reproducible_scan_by_key_step;

/// `run(context, keys, values, n, order)`, with `order` an `integral_constant` of a `sort_order`, sorts stably by the
/// `radix_bits` of the keys and moves the values along. `values` may be `no_values`.
template <class Backend>
struct radix_sort_step;

/// `run(context, keys, values, n, projection, order)` is `radix_sort_step` by the `radix_bits` of `projection(key)`,
/// which may be any `wide_radix_key`. The projection may be given a copy of a key.
template <class Backend>
struct projected_sort_step;

/// `run(context, keys, values, n, less)` sorts stably with whichever of the steps above suits the keys and `less`.
template <class Backend>
struct suitable_sort_step;

/// `run(context, keys, values, offsets, n, less, max_items)` is `suitable_sort_step` on the items between each two
/// neighbours among `n` offsets. `max_items` is about how many items they cover, or negative if no one knows. It may be
/// wrong, so it serves only to size scratch.
template <class Backend>
struct segmented_sort_step;

/// `run(context, a, a_length, b, b_length, out, less, rule, sink)` merges the items that a `set_rule` keeps, and gives
/// `sink` their number.
template <class Backend>
struct set_operation_step;

/// `run(context, items, n, values, count, out, less, search)` does `out[i] = search(items, n, less, values[i])` for
/// each `i` below `count`. `search` is `find_lower_bound`, `find_upper_bound` or `find_equal`.
template <class Backend>
struct search_sorted_step;

/// `run(context, in, n, out, bijection)` does `out[i] = in[bijection(i)]` for each `i`. `out` does not overlap `in`.
template <class Backend>
struct shuffle_step;

/// `run(context, items, n, bijection)` is `shuffle_step` from the items to themselves.
template <class Backend>
struct shuffle_in_place_step;

/// `run(context, offsets, n, f)` calls `f(segment, rank)` once for each item of each segment. Here and below, `n`
/// counts the offsets, and segment `s` has the items from `offsets[s]` up to `offsets[s + 1]`, which is no less.
template <class Backend>
struct for_each_in_segments_step;

/// `run(context, in, offsets, n, out, init, op)` assigns to `out[s]` what `reduce_step` makes of segment `s` of `in`.
template <class Backend>
struct segmented_reduce_step;

/// `run(context, in, offsets, n, out, start, op)` is `scan_step` from each segment of `in` to the same segment of
/// `out`, which may be `in`. `start` is `inclusive` or `exclusive_from`.
template <class Backend>
struct segmented_scan_step;

/// `run(context, sources, n, targets, sizes)` assigns `sizes[i]` items from the lowered iterator `sources[i]` to the
/// lowered iterator `targets[i]`, for each `i`. The sizes are `index`es and not negative.
template <class Backend>
struct batched_copy_step;

/// `run(context, items, n, k, less)`, with `k < n`, puts at `k` an item that sorting could put there, with none that is
/// greater before it and none that is less after it. On the host, items need only be movable.
template <class Backend>
struct select_kth_step;

}  // namespace IMPEL_BUILD
}  // namespace impel::steps
