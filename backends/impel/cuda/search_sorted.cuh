// Looks many values up in a long sorted range through a tree of samples. Each step of a plain binary search is a trip
// to the L2 cache or beyond. Here the first steps stay in shared memory, and each later trip fetches a whole node.
#pragma once

#include <impel/core/bind_front.h>
#include <impel/core/mapped.h>
#include <impel/cuda/merge/path.cuh>
#include <impel/cuda/search_counted.cuh>
#include <impel/cuda/tiles/tile.cuh>
#include <impel/cuda/transform.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

/// The level at a shift s has the last of every 2^s items. The levels lie in one array from the top down. The top is a
/// whole binary tree in breadth-first order, which spreads the probes of a step over the banks of shared memory.
template <class T>
struct sample_tree {
  static constexpr int node_bits = sizeof(T) <= 4 ? 4 : sizeof(T) <= 8 ? 3 : 2, node_size = 1 << node_bits;
  static constexpr int top_bits = node_bits + 8, top_size = 1 << top_bits;

  index n;
  int top_shift = 0, leaf_shift = node_bits;

  /// Sampling reads a sector for each sample, so few lookups get long leaves.
  sample_tree(index length, index lookups) : n(length) {
    while (n >> top_shift >= top_size) top_shift += node_bits;
    while (leaf_shift < top_shift && n >> leaf_shift > smaller<index>(lookups / 4, INT_MAX)) leaf_shift += node_bits;
  }

  IMPEL_HOST_DEVICE unsigned length_at(int shift) const { return static_cast<unsigned>(n >> shift); }
  IMPEL_HOST_DEVICE unsigned room_at(int shift) const { return (length_at(shift) | (node_size - 1)) + 1; }

  index size() const {
    index samples = top_size;
    for (int shift = leaf_shift; shift < top_shift; shift += node_bits) samples += room_at(shift);
    return samples;
  }
};

/// The item that belongs at a place in the tree's array. Padding repeats the range's last one.
struct sample_at {
  template <class Items, class Tree>
  __device__ value_t<Items> operator()(Items items, const Tree& tree, index place) const {
    int shift = tree.top_shift;
    index number = place + 1 - Tree::top_size;
    if (place < Tree::top_size) {
      const int node = larger(static_cast<int>(place), 1), height = __clz(node) - (32 - Tree::top_bits);
      number = ((2 * node + 1) << height) - Tree::top_size;
    } else {
      for (shift -= Tree::node_bits; number > tree.room_at(shift); shift -= Tree::node_bits)
        number -= tree.room_at(shift);
    }
    return items[smaller(number << shift, tree.n) - 1];
  }
};

/// Four lanes look up their values together. Each reads a quarter of every node, so that a node takes one request.
template <class Search, class T, class Value>
class quad_search {
  static constexpr int lanes = 4, node_size = sample_tree<T>::node_size, quarter = node_size / lanes;

 public:
  static constexpr int quarter_bytes = quarter * sizeof(T);
  static constexpr int alignment = quarter_bytes & -quarter_bytes;

  __device__ explicit quad_search(const Value& mine) : mine_(mine) {
#pragma unroll
    for (int lane = 0; lane < lanes; ++lane) values_[lane].construct(from(lane, mine));
  }

  /// How many items of a level's `node` precede this lane's value. The whole warp must call it.
  template <class Less>
  __device__ unsigned count_in(T* level, unsigned node, const Less& less) {
    // Values that come in order ask for the same few lines, and then a plain search takes fewer instructions.
    if (__all_sync(all_lanes, node - gpu::from_lane(node, 0) + 8 < 16)) {
      T* const items = level + index{node} * node_size;
      return short_search<node_size - 1>{}(0, node_size,
                                           [&](int i) { return Search::precedes(less, items[i], mine_); });
    }

    struct alignas(alignment) part {
      T items[quarter];
    };
    const part* const first = reinterpret_cast<const part*>(level) + lane_id() % lanes;
    uninitialized<part> parts[lanes];
#pragma unroll
    for (int lane = 0; lane < lanes; ++lane) parts[lane].construct(first[index{from(lane, node)} * lanes]);

    unsigned counts = 0;  // A byte for each lane.
#pragma unroll
    for (int lane = 0; lane < lanes; ++lane) {
#pragma unroll
      for (T& item : parts[lane].value.items) {
        if (Search::precedes(less, item, values_[lane].value)) counts += 1U << 8 * lane;
      }
    }
    counts += __shfl_xor_sync(all_lanes, counts, 1);
    counts += __shfl_xor_sync(all_lanes, counts, 2);
    return counts >> 8 * (lane_id() % lanes) & 255;
  }

 private:
  template <class Item>
  __device__ static Item from(int lane, const Item& item) {
    return gpu::shuffle_words(item, [=](unsigned word) { return __shfl_sync(all_lanes, word, lane, lanes); });
  }

  Value mine_;
  uninitialized<Value> values_[lanes];
};

struct search_tree_selector {
  using tuning = cuda::search_tuning;

  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture built_for) const {
    return {.threads = 256, .items = 1, .min_blocks = built_for < 80 ? 3 : 5};
  }
};

template <class Search, class Items, class Values, class Length, class Out, class Less>
struct search_tree_kernel {
  using T = value_t<Items>;
  using tree_type = sample_tree<T>;
  using quad_type = quad_search<Search, T, value_t<Values>>;

  Items items;
  int head;  ///< The items before those that the tree covers.
  tree_type tree;
  T* samples;
  Values values;
  Length length;
  Out out;
  Less less;

  template <tile_tuning Tuning>
  __device__ void run() {
    __shared__ shared_buffer<tree_type::top_size * sizeof(T), T> buffer;
    T* const top = gpu::load_tile<Tuning.threads, T>(&buffer, samples, tree_type::top_size);
    await_tiles();
    const index count = count_of(length);
    for (index i = index{blockIdx.x} * Tuning.threads + threadIdx.x; i - lane_id() < count;
         i += gridDim.x * Tuning.threads) {
      value_t<Values> value = values[smaller(i, count - 1)];
      index before = head + count_before_value(top, value);
      if (before == head) before = typename Search::bound{}(items, head, less, value);
      if (i < count) detail::assign_on_device(out[i], Search::answer(items, head + tree.n, less, value, before));
    }
  }

  /// The whole warp must call it.
  __device__ index count_before_value(T* top, value_t<Values>& value) const {
    unsigned node = 1;
#pragma unroll
    for (int step = 0; step < tree_type::top_bits; ++step)
      node = 2 * node + (Search::precedes(less, top[node], value) ? 1 : 0);
    node = smaller(node - tree_type::top_size, tree.length_at(tree.top_shift));

    quad_type quad(value);
    T* level = samples + tree_type::top_size;
#pragma unroll 1
    for (int shift = tree.top_shift - tree_type::node_bits; shift >= tree.leaf_shift; shift -= tree_type::node_bits) {
      node = smaller(node * tree_type::node_size + quad.count_in(level, node, less), tree.length_at(shift));
      level += tree.room_at(shift);
    }

    const index first = index{node} << tree.leaf_shift, leaf = smaller(index{1} << tree.leaf_shift, tree.n - first);
    const Items sampled = items + head;
    if constexpr (copies_as_bytes<Items, T>) {
      const bool aligned = reinterpret_cast<std::uintptr_t>(sampled) % quad_type::alignment == 0;
      if (__all_sync(all_lanes, aligned && leaf == tree_type::node_size && tree.leaf_shift == tree_type::node_bits))
        return first + quad.count_in(const_cast<T*>(sampled), node, less);
    }
    const Items from = sampled + first;
    return first +
           detail::first_where<unsigned>(0, static_cast<unsigned>(smaller((index{1} << tree.leaf_shift) - 1, leaf)),
                                         [&](unsigned at) { return !Search::precedes(less, from[at], value); });
  }
};

template <class Selector, class Search, class Context, class Items, class Values, class Length, class Out, class Less>
void search_through_tree(const Context& context, Items items, index n, Values values, Length count, Out out,
                         Less less) {
  using T = value_t<Items>;
  int head = 0;  // Leaves start at cache lines, if the items allow.
  if constexpr (std::is_pointer_v<Items>) head = (0 - reinterpret_cast<std::uintptr_t>(items)) % line_bytes / sizeof(T);
  const held<sample_tree<T>> tree{{n - head, bound_of(count)}};
  const auto samples = detail::make_scratch<T>(context, tree.value.size());
  gpu::copy(context, detail::mapped(detail::bind_front(sample_at{}, items + head, tree), positions()),
            tree.value.size(), samples.data());
  const launcher<tuned<Context, Selector>> launch("search", context.options, bound_of(count));
  launch(launch.resident_blocks(divide_up(bound_of(count), launch.tuning.threads)),
         search_tree_kernel<Search, Items, Values, Length, Out, Less>{items, head, tree.value, samples.data(), values,
                                                                      count, out, less});
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD

template <>
struct impel::steps::search_sorted_step<impel::cuda::backend> {
  template <class Context, class Items, class Values, class Length, class Out, class Less, class Search>
  static void run(const Context& context, Items items, index n, Values values, Length count, Out out, Less less,
                  Search search) {
    using T = value_t<Items>;
    // Either way takes another launch, which only many lookups repay.
    const bool are_many = bound_of(count) >= index{1} << 19;
    if constexpr (gpu::counted_search<Items, Values, Less>) {
      // What `scratch_bytes` answers must do for any values.
      if (are_many && (detail::is_rehearsal(context.options) || gpu::rises(values, bound_of(count))))
        return gpu::search_counted<Search>(context, items, n, values, count, out, less);
    } else if constexpr (sizeof(T) <= 16 && std::is_trivially_copyable_v<T> && sizeof(value_t<Values>) <= 16 &&
                         std::is_trivially_copy_constructible_v<value_t<Values>>) {
      if (are_many && n >= index{1} << 16 && n < index{1} << 40)
        return gpu::search_through_tree<gpu::search_tree_selector, Search>(context, items, n, values, count, out, less);
    }
    gpu::copy(context, detail::mapped(detail::bind_front(search, items, n, less), values), count, out);
  }
};
