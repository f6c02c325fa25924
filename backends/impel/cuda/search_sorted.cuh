// Looks many values up in a long sorted range through a tree of samples. Every step of a plain binary search misses the
// cache once its strides are long; here several steps share a cache line, and all but the last two levels stay cached.
#pragma once

#include <impel/core/bind_front.h>
#include <impel/core/mapped.h>
#include <impel/cuda/transform.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

/// Level 0 is the range. Each further level holds the last item of every whole node of the one below, and they lie in
/// one array from the top level down, each starting at a whole node.
template <class T>
struct sample_tree {
  static constexpr int node_bits = sizeof(T) <= 4 ? 4 : sizeof(T) <= 8 ? 3 : 2;
  static constexpr index node = index{1} << node_bits;

  index n;
  int top = 0;

  explicit sample_tree(index length) : n(length) {
    while (length_of(top) > node * node) ++top;
  }

  IMPEL_HOST_DEVICE index length_of(int level) const { return n >> (level * node_bits); }
  IMPEL_HOST_DEVICE index room_for(int level) const { return (length_of(level) | (node - 1)) + 1; }

  index size() const {
    index samples = 0;
    for (int level = top; level > 0; --level) samples += room_for(level);
    return samples;
  }
};

/// The item that belongs at a place in the tree's array. Padding repeats the range's last one.
struct sample_at {
  template <class Items, class Tree>
  IMPEL_HOST_DEVICE value_t<Items> operator()(Items items, const Tree& tree, index place) const {
    int level = tree.top;
    for (; place >= tree.room_for(level); --level) place -= tree.room_for(level);
    return items[smaller((place + 1) << (level * Tree::node_bits), tree.n) - 1];
  }
};

template <class Search>
struct search_tree {
  template <class Items, class T, class Less, class Value>
  IMPEL_HOST_DEVICE auto operator()(Items items, T* samples, const sample_tree<T>& tree, const Less& less,
                                    Value&& given) const {
    // A copy stays in a register, where the original would be read again at every step.
    std::remove_cvref_t<Value> value = given;
    index first = 0, count = tree.length_of(tree.top);
    for (int level = tree.top; level > 0; --level) {
      first = (first + typename Search::bound{}(samples + first, count, less, value)) << tree.node_bits;
      count = smaller(tree.length_of(level - 1) - first, tree.node);
      samples += tree.room_for(level);
    }
    const auto found = Search{}(items + first, count, less, value);
    if constexpr (std::is_same_v<Search, typename Search::bound>) {
      return first + found;
    } else {
      return found;
    }
  }
};

}  // namespace impel::detail::gpu::inline IMPEL_BUILD

template <>
struct impel::steps::search_sorted_step<impel::cuda::backend> {
  template <class Context, class Items, class Values, class Length, class Out, class Less, class Search>
  static void run(const Context& context, Items items, index n, Values values, Length count, Out out, Less less,
                  Search search) {
    using T = value_t<Items>;
    if constexpr (sizeof(T) <= 16 && std::is_trivially_copyable_v<T> &&
                  std::is_trivially_copy_constructible_v<value_t<Values>>) {
      // Sampling reads much of the range, which only many lookups repay.
      if (n * index{sizeof(T)} >= index{4} << 20 && bound_of(count) >= n / 32) {
        const held<gpu::sample_tree<T>> tree{gpu::sample_tree<T>(n)};
        const auto samples = detail::make_scratch<T>(context, tree.value.size());
        gpu::copy(context, detail::mapped(detail::bind_front(gpu::sample_at{}, items, tree), positions()),
                  tree.value.size(), samples.data());
        return gpu::copy(
            context,
            detail::mapped(detail::bind_front(gpu::search_tree<Search>{}, items, samples.data(), tree, less), values),
            count, out);
      }
    }
    gpu::copy(context, detail::mapped(detail::bind_front(search, items, n, less), values), count, out);
  }
};
