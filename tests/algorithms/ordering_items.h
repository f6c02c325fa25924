// Items and functors that the tests of the reordering algorithms share, so that they share kernels too.
#pragma once

#include <algorithm>
#include <numeric>

#include "support/testing.h"

namespace test::ordering {

using ints = std::vector<int>;
using offsets = std::vector<std::ptrdiff_t>;

/// An item is a key times 1,024 plus a tag, which these ignore. So the tags show which of some equal items went where.
inline constexpr int tags = 1024;

struct key_less {
  IMPEL_HOST_DEVICE bool operator()(int a, int b) const { return a / tags < b / tags; }
};

struct key_equal {
  IMPEL_HOST_DEVICE bool operator()(int a, int b) const { return a / tags == b / tags; }
};

struct key_is_odd {
  IMPEL_HOST_DEVICE int operator()(int item) const { return item & tags; }
};

/// Numbers of distinct keys: all equal, long runs and hardly any ties.
inline constexpr std::uint64_t key_counts[] = {1, 5, 1'000'000};

inline ints tagged_items(std::ptrdiff_t n, std::uint64_t keys, std::uint64_t seed = 1) {
  return random_items<int>(n, keys * tags, seed);
}

template <class T, class Less = std::less<>>
std::vector<T> sorted(std::vector<T> items, Less less = {}) {
  std::stable_sort(items.begin(), items.end(), less);
  return items;
}

/// 0, 1, 2 and so on.
inline ints numbers(std::ptrdiff_t n) {
  ints items(n);
  std::iota(items.begin(), items.end(), 0);
  return items;
}

/// Each item's complement: values that show which key they were paired with.
inline ints complements(ints items) {
  for (int& item : items) item = ~item;
  return items;
}

/// Items that start at an odd address, between two that no algorithm may touch.
template <class Backend>
class fenced {
 public:
  explicit fenced(ints items) {
    items.insert(items.begin(), fence);
    items.push_back(fence);
    all_ = upload<Backend>(items);
  }

  auto begin() { return all_.begin() + 1; }
  auto end() { return all_.end() - 1; }

  /// The items before `last`, once the fences are seen to stand.
  template <class It>
  ints up_to(It last) {
    const ints all = download(all_);
    REQUIRE(all.front() == fence);
    REQUIRE(all.back() == fence);
    return {all.begin() + 1, all.begin() + 1 + (last - begin())};
  }
  ints items() { return up_to(end()); }

 private:
  static constexpr int fence = -12'345;
  vector<Backend, int> all_;
};

#define REQUIRE_SAME(actual, expected) REQUIRE(test::first_difference(actual, expected) == -1)

/// A policy with one width of offsets or the other, so that a sweep takes turns at both.
template <class Backend>
auto policy_for(std::ptrdiff_t n, std::uint64_t variant) {
  return policy<Backend>.offsets((n + variant) % 2 == 0 ? impel::offset_width::automatic : impel::offset_width::bits64);
}

}  // namespace test::ordering
