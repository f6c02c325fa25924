#include <impel/ranges/order.h>
#include <impel/sort.h>

#include <cstring>

#ifdef __CUDACC__
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#endif

#include "ordering_items.h"

using namespace test::ordering;

namespace {

/// Lengths that a GPU sorts as one tile, in buckets, and in passes.
offsets engine_lengths() {
  offsets lengths{2, 1000, 23'041};
  if (test::lengths().back() > 23'041) lengths.push_back(1'200'003);
  return lengths;
}

enum class shape { uniform, few, few_and_a_stray, skewed, sparse, lumpy, sorted, reversed, reversed_with_ties };

std::uint64_t shaped_key(shape of, std::uint64_t i, std::uint64_t n) {
  const std::uint64_t random = test::random_bits(1, i), other = test::random_bits(2, i);
  switch (of) {
    case shape::uniform: return random;
    case shape::few: return test::random_bits(3, random % 20);
    case shape::few_and_a_stray: return test::random_bits(3, random % 20) ^ (i == n / 3 ? 1 : 0);
    case shape::skewed: return random >> other % 64;
    case shape::sparse: return random & other & test::random_bits(3, i);
    case shape::lumpy:  // One group that is larger than a tile, yet too small for a sample to show.
      return other % 90 == 0 ? random >> 20 : random;
    case shape::sorted: return i / 3;
    case shape::reversed: return n - i;
    default: return (n - i) / 3;
  }
}

/// Sorts the keys with their positions, and checks both against a stable sort.
template <class Backend, class Key, class Less, class HostLess>
void check_sort_by_key(const std::vector<Key>& input, Less less, HostLess host_less) {
  const ints order = sorted(numbers(std::ssize(input)), [&](int a, int b) { return host_less(input[a], input[b]); });
  auto keys = test::upload<Backend>(input);
  auto values = test::upload<Backend>(numbers(std::ssize(input)));
  impel::sort_by_key(keys.begin(), keys.end(), values.begin(), less);
  REQUIRE_ITEMS(values, order);
  const auto result = test::download(keys);
  std::vector<Key> expected;
  for (const int position : order) expected.push_back(input[position]);
  REQUIRE(std::memcmp(result.data(), expected.data(), result.size() * sizeof(Key)) == 0);
}

template <int Padding>
struct particle {
  float mass;
  short cell;
  short kind;
  int id[Padding];

  bool operator==(const particle&) const = default;
};

struct cell_and_mass {
  template <class Particle>
  IMPEL_HOST_DEVICE impel::pair<short, float> operator()(const Particle& item) const {
    return {item.cell, item.mass};
  }
};

template <class Particle>
std::vector<Particle> particles(std::ptrdiff_t n) {
  std::vector<Particle> items(n);
  for (int i = 0; i < n; ++i) {
    const std::uint64_t random = test::random_bits(1, i);
    items[i] = {static_cast<float>(random % 99) - 50, static_cast<short>(static_cast<int>(random >> 56) - 99), 7, {i}};
  }
  return items;
}

using impel::steps::orders_by_bits;
static_assert(orders_by_bits<impel::less<>, impel::tuple<int, impel::pair<float, double>>>);
static_assert(orders_by_bits<std::greater<>, std::pair<char, bool>>);
static_assert(!orders_by_bits<impel::less<>, impel::tuple<double, double, char>>);
static_assert(!orders_by_bits<impel::less<>, impel::tuple<int, int*>>);
static_assert(!orders_by_bits<key_less, int>);
static_assert(impel::steps::orders_by_projected_bits<
              decltype(impel::detail::projected(std::ranges::less{}, &particle<1>::mass)), particle<1>>);

}  // namespace

IMPEL_TEST("keys of every distribution sort stably by their bits") {
  for (const auto n : engine_lengths()) {
    for (int of = 0; of <= static_cast<int>(shape::reversed_with_ties); ++of) {
      if (n > 23'041 && !impel::detail::device_backend<TestType> && !test::full_tier) continue;
      CAPTURE(n, of);
      std::vector<std::uint64_t> keys(n);
      for (std::ptrdiff_t i = 0; i < n; ++i) keys[i] = shaped_key(static_cast<shape>(of), i, n);
      check_sort_by_key<TestType>(keys, impel::less<>{}, std::less<>{});
    }
  }
}

IMPEL_TEST("128-bit keys sort") {
  test::for_types<__int128_t, __uint128_t>([&]<class Key>() {
    for (const auto n : engine_lengths()) {
      if (n > 23'041 && !impel::detail::device_backend<TestType>) continue;
      CAPTURE(n);
      std::vector<Key> keys(n);
      for (std::ptrdiff_t i = 0; i < n; ++i) {
        const __uint128_t high = shaped_key(i % 2 == 0 ? shape::few : shape::uniform, i, n);
        keys[i] = static_cast<Key>(high << 64 | shaped_key(shape::skewed, i, n));
      }
      check_sort_by_key<TestType>(keys, impel::greater<>{}, std::greater<>{});
    }
  });
}

IMPEL_TEST("zipped keys sort by their first part, and then by their second") {
  for (const auto n : engine_lengths()) {
    if (n > 23'041 && !impel::detail::device_backend<TestType>) continue;
    CAPTURE(n);
    ints major = test::random_items<int>(n, 2000);
    for (int& item : major) item -= 1000;
    std::vector<float> minor = test::random_items<float>(n, 50, 2);
    for (float& item : minor) item = 20 - item;
    std::vector<std::pair<int, float>> expected;
    expected.reserve(n);
    for (std::ptrdiff_t i = 0; i < n; ++i) expected.emplace_back(major[i], minor[i]);
    expected = sorted(expected);

    auto firsts = test::upload<TestType>(major);
    auto seconds = test::upload<TestType>(minor);
    const auto zip = impel::make_zip_iterator(firsts.begin(), seconds.begin());
    impel::sort(zip, zip + n);
    for (std::ptrdiff_t i = 0; i < n; ++i) major[i] = expected[i].first, minor[i] = expected[i].second;
    REQUIRE_ITEMS(firsts, major);
    REQUIRE_ITEMS(seconds, minor);
  }
}

IMPEL_TEST("items sort stably by a projection") {
  for (const auto n : engine_lengths()) {
    if (n > 23'041 && !impel::detail::device_backend<TestType>) continue;
    CAPTURE(n);
    const auto small = particles<particle<1>>(n);
    auto small_items = test::upload<TestType>(small);
    impel::ranges::stable_sort(test::policy<TestType>, small_items, std::ranges::greater{}, &particle<1>::mass);
    REQUIRE_ITEMS(small_items, sorted(small, [](const auto& a, const auto& b) { return a.mass > b.mass; }));

    const auto large = particles<particle<20>>(std::min<std::ptrdiff_t>(n, 23'041));
    auto large_items = test::upload<TestType>(large);
    impel::ranges::stable_sort(test::policy<TestType>, large_items, {}, cell_and_mass{});
    REQUIRE_ITEMS(large_items,
                  sorted(large, [](const auto& a, const auto& b) { return cell_and_mass{}(a) < cell_and_mass{}(b); }));
  }
}

#ifdef __CUDACC__
IMPEL_TEST("16-bit floats sort, with both zeros equal") {
  test::for_types<__half, __nv_bfloat16>([&]<class Key>() {
    for (const auto n : engine_lengths()) {
      CAPTURE(n);
      std::vector<Key> keys;
      for (const float item : test::random_items<float>(n, 1001))
        keys.push_back(Key((item - 500) * (keys.size() % 2 == 0 ? 0.25F : -8.0F)));
      check_sort_by_key<TestType>(keys, impel::less<>{},
                                  [](Key a, Key b) { return static_cast<float>(a) < static_cast<float>(b); });
    }
  });
}
#endif
