// Set operations in a single pass: a merge that is never cut between two items that match, and a look-back for the
// counts.
#pragma once

#include <impel/cuda/look_back.cuh>
#include <impel/cuda/merge_tiles.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

/// How many of the first `limit` positions `holds` for, in time that grows only with the answer.
template <class Offset, class Holds>
__device__ Offset gallop(Offset limit, Holds holds) {
  Offset low = 0, step = 1;
  for (; step <= limit - low && holds(low + step - 1); step *= 2) low += step;
  return thread_search{}(low, smaller(low + step - 1, limit), holds);
}

/// Splits like `merge_path`, but takes equal items from both ranges in turn, and one item less rather than half a
/// match.
struct balanced_path {
  template <class A, class B, class Offset, class Less, class Search>
  __device__ split<Offset> operator()(const sorted_pair<A, B, Offset>& pair, Offset taken, Less& less,
                                      Search search) const {
    const split<Offset> at = merge_path{}(pair, taken, less, search);
    // Ties go to `a`, so a match is cut only if items taken from `a` equal the next one of `b`.
    if (at.b == pair.b_length) return at;
    auto&& key = pair.b[at.b];
    const Offset a_taken = gpu::gallop(at.a, [&](Offset i) { return !less(pair.a[at.a - 1 - i], key); });
    if (a_taken == 0) return at;
    const Offset b_taken = gpu::gallop(at.b, [&](Offset i) { return !less(pair.b[at.b - 1 - i], key); });
    if (b_taken >= a_taken) return at;
    // Hands back some of `a`, for as many more of `b` as there are.
    const Offset surplus = a_taken - b_taken;
    const Offset b_left = gpu::gallop(smaller(surplus / 2 + 1, pair.b_length - at.b),
                                      [&](Offset i) { return !less(key, pair.b[at.b + i]); });
    if (b_left <= surplus / 2) return {at.a - b_left, at.b + b_left};
    return {at.a - (surplus + 1) / 2, at.b + surplus / 2};
  }
};

template <class A, class B, class Out, class Less, class Rule, class Sink>
struct set_operation_kernel {
  merge_tiles<balanced_path, A, B, Less> tiles;
  Out out;
  Sink sink;
  look_back<index> counts;

  template <tile_tuning Tuning>
  __device__ void run() {
    for (tile_queue queue = counts.queue(tiles.pair.length(), tiles.size); queue.has_tile(); queue.advance())
      merge_tile<Tuning>(queue);
  }

  template <tile_tuning Tuning>
  __device__ void merge_tile(tile_queue& queue) {
    using ItemA = value_t<A>;
    using ItemB = value_t<B>;
    // A tile, like a thread's share, can be one item longer than planned.
    __shared__ shared_buffer<(Tuning.tile() + 2) * larger_item<ItemA, ItemB>, ItemA, ItemB> buffer;
    __shared__ tile_source sources[Tuning.tile() + 1];
    __shared__ split<short> ends[Tuning.threads];
    __shared__ index before_tile;
    __shared__ int kept_in_tile;

    const auto tile = tiles.template load<Tuning.threads>(&buffer, queue.tile());
    const int thread = static_cast<int>(threadIdx.x), items = tiles.size / Tuning.threads;
    const int taken = thread == Tuning.threads - 1 ? tile.length() : smaller((thread + 1) * items, tile.length());
    const split<int> end = balanced_path{}(tile, taken, tiles.less, thread_search{});
    ends[thread] = {static_cast<short>(end.a), static_cast<short>(end.b)};
    __syncthreads();
    const split<int> begin = thread > 0 ? split<int>{ends[thread - 1].a, ends[thread - 1].b} : split<int>{0, 0};

    // Bit i says whether the i-th move takes an item of that range. A match takes one of each.
    unsigned takes_a = 0, takes_b = 0;
    split<int> at = begin;
#pragma unroll 1
    for (unsigned move = 1; move != 0 && (at.a < end.a || at.b < end.b); move <<= 1) {
      ItemA a = tile.a[at.a];
      ItemB b = tile.b[at.b];
      const bool has_a = at.a < end.a, has_b = at.b < end.b;
      const bool take_a = has_a && (!has_b || !tiles.less(b, a)), take_b = !take_a || (has_b && !tiles.less(a, b));
      takes_a |= take_a ? move : 0;
      takes_b |= take_b ? move : 0;
      at.a += take_a ? 1 : 0;
      at.b += take_b ? 1 : 0;
    }
    unsigned kept = (Rule::only_in_first ? takes_a & ~takes_b : 0) | (Rule::only_in_second ? takes_b & ~takes_a : 0) |
                    (Rule::matched ? takes_a & takes_b : 0);

    int rank = gpu::block_exclusive_sum<Tuning.threads>(__popc(kept), [&](int total) {
      total = smaller(total, tile.length());  // Only unsorted input can give more.
      counts.announce(queue, total);
      if (lane_id() == 0) kept_in_tile = total;
      return 0;
    });
    for (; kept != 0 && rank < kept_in_tile; kept &= kept - 1) {
      const unsigned move = kept & (0 - kept);
      const int source = (takes_a & move) != 0 ? begin.a + __popc(takes_a & (move - 1))
                                               : tile.a_length + begin.b + __popc(takes_b & (move - 1));
      sources[rank++] = static_cast<tile_source>(source);
    }
    if (warp_id() == 0) {
      const index before = gpu::count_before_tile(counts, queue, kept_in_tile);
      if (lane_id() == 0) before_tile = before;
      if (lane_id() == 0 && queue.is_last()) sink(before + kept_in_tile);
    }
    __syncthreads();
    gpu::store_sources<Tuning.threads>(tile, sources, kept_in_tile, out + before_tile);
  }
};

template <class Selector, class Rule, class Context, class A, class B, class Out, class Less, class Sink>
void set_operation(const Context& context, sorted_pair<A, B> pair, Out out, Less less, Sink sink) {
  using tiling = merge_tiles<balanced_path, A, B, Less>;
  const index n = pair.a_length + pair.b_length;
  const launcher<Selector> launch("set operation", context.options, n);
  const int size = launch.tuning.threads * conflict_free(launch.items_for(n, 3), 4);
  const index count = divide_up(n, size);
  const auto splits = detail::make_scratch<split<index>>(context, tiling::splits_for(launch, count));
  const control_lease control(context, launch.device, look_back<index>::words_for(count, launch.offsets));
  const tiling tiles{pair, less, splits.data(), size};
  tiles.prepare(launch, count);
  launch(launch.resident_blocks(count), set_operation_kernel<A, B, Out, Less, Rule, Sink>{
                                            tiles, out, sink, look_back<index>(control.view(), launch.offsets)});
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD

template <>
struct impel::steps::set_operation_step<impel::cuda::backend> {
  template <class Context, class A, class B, class Out, class Less, class Rule, class Sink>
  static void run(const Context& context, A a, index a_length, B b, index b_length, Out out, Less less, Rule /*rule*/,
                  Sink sink) {
    gpu::set_operation<gpu::merge_selector<value_t<A>, value_t<B>>, Rule>(
        context, gpu::sorted_pair<A, B>{a, a_length, b, b_length}, out, less, sink);
  }
};
