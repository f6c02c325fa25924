// Items and functors that the tests of element-wise algorithms, searches, reductions and scans share, so that they
// share kernels too.
#pragma once

#include <cstdint>
#include <vector>

#include "support/testing.h"

namespace test::streaming {

using ints = std::vector<int>;
using offsets = std::vector<std::ptrdiff_t>;

/// Its result is true or false, but not one or zero.
struct has_bit_two {
  IMPEL_HOST_DEVICE int operator()(int x) const { return x & 2; }
};

struct tripled {
  IMPEL_HOST_DEVICE int operator()(int x) const { return 3 * x; }
};

struct same_tens {
  IMPEL_HOST_DEVICE bool operator()(int a, int b) const { return a / 10 == b / 10; }
};

/// `x -> scale * x + shift`, modulo 2^32. Composing such maps is associative, and shows any change of order.
struct affine {
  std::uint32_t scale, shift;

  friend bool operator==(const affine&, const affine&) = default;
};

struct then {
  IMPEL_HOST_DEVICE affine operator()(affine f, affine g) const {
    return {g.scale * f.scale, g.scale * f.shift + g.shift};
  }
};

inline std::vector<affine> random_maps(std::ptrdiff_t n) {
  std::vector<affine> maps;
  maps.reserve(n);
  for (std::ptrdiff_t i = 0; i < n; ++i) {
    const std::uint64_t bits = random_bits(7, i);
    maps.push_back({static_cast<std::uint32_t>(bits) | 1U, static_cast<std::uint32_t>(bits >> 32)});
  }
  return maps;
}

/// Rising keys, in runs of about `run_length` that share their tens.
inline ints keys_in_runs(std::ptrdiff_t n, std::uint64_t run_length) {
  ints keys;
  keys.reserve(n);
  for (int tens = 0; std::ssize(keys) < n;) {
    if (random_bits(3, keys.size()) % run_length == 0) ++tens;
    keys.push_back(10 * tens + static_cast<int>(random_bits(4, keys.size()) % 10));
  }
  return keys;
}

/// Of two items, picks the smaller. It raises `*alarm` if either is not from `lowest` to `lowest + 99`.
struct checked_minimum {
  static constexpr int lowest = 1'000'000;
  int* alarm;

  IMPEL_HOST_DEVICE int operator()(int a, int b) const {
    if (a < lowest || a > lowest + 99 || b < lowest || b > lowest + 99) *alarm = 1;
    return b < a ? b : a;
  }
};

inline ints checked_items(std::ptrdiff_t n) {
  ints items = random_items<int>(n);
  for (int& item : items) item += checked_minimum::lowest;
  return items;
}

template <class Vector>
auto* raw(Vector& items) {
  return impel::detail::address_of(items.begin());
}

/// The end of the first `count[0]` items, read when the work runs.
template <class Vector, class Counts>
auto deferred(Vector& items, Counts& count) {
  return impel::deferred_end(items.begin(), count.begin(), static_cast<std::ptrdiff_t>(items.size()));
}

template <class Backend>
inline constexpr auto wide_policy = policy<Backend>.offsets(impel::offset_width::bits64);

}  // namespace test::streaming
