#include <impel/scan.h>
#include <impel/transform_scan.h>

#include <numeric>
#include <optional>

#include "streaming_items.h"

using namespace test::streaming;

namespace {

struct big {
  int parts[100];

  IMPEL_HOST_DEVICE friend bool operator==(const big& a, const big& b) {
    return a.parts[0] == b.parts[0] && a.parts[99] == b.parts[99];
  }
  IMPEL_HOST_DEVICE friend big operator+(big a, const big& b) {
    a.parts[0] += b.parts[0];
    a.parts[99] += b.parts[99];
    return a;
  }
};

std::vector<big> enlarged(const ints& items) {
  std::vector<big> bigs(items.size());
  for (std::size_t i = 0; i < items.size(); ++i) bigs[i].parts[0] = bigs[i].parts[99] = items[i];
  return bigs;
}

/// A scan by key: exclusive if there is an `init`.
template <class T>
std::vector<T> scanned_by_key(const ints& keys, const std::vector<T>& values, auto equal, auto op,
                              std::optional<T> init = {}) {
  std::vector<T> sums;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const bool head = i == 0 || !equal(keys[i - 1], keys[i]);
    sums.push_back(head ? init.value_or(values[i]) : op(sums.back(), values[init ? i - 1 : i]));
  }
  return sums;
}

}  // namespace

IMPEL_TEST("scans sum at any alignment and in place") {
  test::for_types<int, unsigned char, long long, double>([&]<class T>() {
    for (const auto n : test::lengths()) {
      CAPTURE(n);
      const auto items = test::random_items<T>(n + 3);
      auto in = test::upload<TestType>(items);
      test::vector<TestType, T> out(n + 1);
      std::vector<T> expected(n);

      std::inclusive_scan(items.begin() + 3, items.end(), expected.begin());
      REQUIRE(impel::inclusive_scan(in.begin() + 3, in.end(), out.begin() + 1) == out.end());
      REQUIRE_ITEMS(out.begin() + 1, out.end(), expected);

      std::exclusive_scan(items.begin() + 3, items.end(), expected.begin(), T{});
      REQUIRE(impel::exclusive_scan(wide_policy<TestType>, in.begin() + 3, in.end(), in.begin() + 3) == in.end());
      REQUIRE_ITEMS(in.begin() + 3, in.end(), expected);
    }
  });
}

IMPEL_TEST("scans keep their operands in order, with the arguments in either") {
  const affine init{3, 5};
  for (const auto n : test::lengths()) {
    CAPTURE(n);
    const auto maps = random_maps(n);
    auto in = test::upload<TestType>(maps);
    test::vector<TestType, affine> out(n), other(n);
    std::vector<affine> expected(n);

    std::inclusive_scan(maps.begin(), maps.end(), expected.begin(), then{});
    REQUIRE_ITEMS(out.begin(), impel::inclusive_scan(in.begin(), in.end(), out.begin(), then{}), expected);
    std::inclusive_scan(maps.begin(), maps.end(), expected.begin(), then{}, init);
    REQUIRE_ITEMS(out.begin(), impel::inclusive_scan(in.begin(), in.end(), out.begin(), init, then{}), expected);
    REQUIRE_ITEMS(other.begin(), impel::inclusive_scan(in.begin(), in.end(), other.begin(), then{}, init), expected);
    std::exclusive_scan(maps.begin(), maps.end(), expected.begin(), init, then{});
    REQUIRE_ITEMS(out.begin(), impel::exclusive_scan(in.begin(), in.end(), out.begin(), init, then{}), expected);
  }
}

IMPEL_TEST("a scan's initial value counts once") {
  test::vector<TestType, int> ones(1'000'000, 1);
  impel::exclusive_scan(ones.begin(), ones.end(), ones.begin(), 50);
  REQUIRE_ITEMS(ones.end() - 1, ones.end(), ints{1'000'049});
}

IMPEL_TEST("a scan sums in the type of its initial value, or else of its items") {
  test::vector<TestType, unsigned char> bytes(3, 200);
  test::vector<TestType, int> out(3);
  impel::exclusive_scan(bytes.begin(), bytes.end(), out.begin(), 0);
  REQUIRE_ITEMS(out, (ints{0, 200, 400}));
  impel::inclusive_scan(bytes.begin(), bytes.end(), out.begin());
  REQUIRE_ITEMS(out, (ints{200, 144, 88}));

  // Thrust's exception: the type that the operator returns.
  impel::inclusive_scan(bytes.begin(), bytes.end(), out.begin(), std::uint8_t{0}, impel::plus<>{});
  REQUIRE_ITEMS(out, (ints{200, 400, 600}));
}

IMPEL_TEST("scans stop at a deferred end") {
  test::vector<TestType, int> items(4, 2), keys(4, 7), count(1, 3);
  impel::inclusive_scan(items.begin(), deferred(items, count), items.begin());
  REQUIRE_ITEMS(items, (ints{2, 4, 6, 2}));
  impel::exclusive_scan_by_key(keys.begin(), deferred(keys, count), items.begin(), items.begin());
  REQUIRE_ITEMS(items, (ints{0, 2, 6, 2}));
}

IMPEL_TEST("the transform scans take either order of arguments") {
  const impel::plus<> plus;
  for (const auto n : test::lengths()) {
    CAPTURE(n);
    const auto items = test::random_items<int>(n);
    auto in = test::upload<TestType>(items);
    ints expected(n);
    const auto gives_expected = [&](auto... arguments) {
      test::vector<TestType, int> out(n);
      return test::first_wrong_item(out.begin(),
                                    impel::transform_inclusive_scan(in.begin(), in.end(), out.begin(), arguments...),
                                    expected) == -1;
    };

    std::transform_inclusive_scan(items.begin(), items.end(), expected.begin(), plus, tripled{});
    REQUIRE(gives_expected(tripled{}, plus));
    std::transform_inclusive_scan(items.begin(), items.end(), expected.begin(), plus, tripled{}, 5);
    REQUIRE(gives_expected(tripled{}, 5, plus));
    REQUIRE(gives_expected(plus, tripled{}, 5));

    test::vector<TestType, int> out(n);
    std::transform_exclusive_scan(items.begin(), items.end(), expected.begin(), 5, plus, tripled{});
    REQUIRE(impel::transform_exclusive_scan(in.begin(), in.end(), out.begin(), tripled{}, 5, plus) == out.end());
    REQUIRE_ITEMS(out, expected);
    REQUIRE(impel::transform_exclusive_scan(in.begin(), in.end(), in.begin(), 5, plus, tripled{}) == in.end());
    REQUIRE_ITEMS(in, expected);
  }
}

IMPEL_TEST("scans by key start afresh with each run, and keep their operands in order") {
  const affine init{3, 5};
  for (const auto n : test::lengths()) {
    for (const std::uint64_t run_length : {1, 4, 10'000}) {
      CAPTURE(n, run_length);
      const ints keys = keys_in_runs(n, run_length);
      const auto maps = random_maps(n);
      auto k = test::upload<TestType>(keys);
      auto values = test::upload<TestType>(maps);
      test::vector<TestType, affine> out(n);

      REQUIRE(impel::inclusive_scan_by_key(k.begin(), k.end(), values.begin(), out.begin(), same_tens{}, then{}) ==
              out.end());
      REQUIRE_ITEMS(out, scanned_by_key(keys, maps, same_tens{}, then{}));
      REQUIRE(impel::exclusive_scan_by_key(wide_policy<TestType>, k.begin(), k.end(), values.begin(), values.begin(),
                                           init, same_tens{}, then{}) == values.end());
      REQUIRE_ITEMS(values, scanned_by_key<affine>(keys, maps, same_tens{}, then{}, init));
    }
  }
}

IMPEL_TEST("a scan by key may write over its keys") {
  for (const auto n : test::lengths()) {
    CAPTURE(n);
    test::vector<TestType, int> keys(n, 7), ones(n, 1);
    ints expected(n);
    std::iota(expected.begin(), expected.end(), 1);
    impel::inclusive_scan_by_key(keys.begin(), keys.end(), ones.begin(), keys.begin());
    REQUIRE_ITEMS(keys, expected);
    keys.assign(n, 7);
    impel::exclusive_scan_by_key(keys.begin(), keys.end(), ones.begin(), keys.begin(), 1);
    REQUIRE_ITEMS(keys, expected);
  }
}

IMPEL_TEST("a scan's operator sees real items only") {
  test::vector<TestType, int> alarm(1);
  const checked_minimum op{raw(alarm)};
  for (const auto n : test::lengths()) {
    auto values = test::upload<TestType>(checked_items(n)), keys = test::upload<TestType>(keys_in_runs(n, 50));
    test::vector<TestType, int> out(n);
    impel::inclusive_scan(values.begin(), values.end(), out.begin(), op);
    impel::inclusive_scan_by_key(keys.begin(), keys.end(), values.begin(), out.begin(), same_tens{}, op);
    impel::exclusive_scan_by_key(keys.begin(), keys.end(), values.begin(), out.begin(), checked_minimum::lowest,
                                 same_tens{}, op);
  }
  // One item has nothing to combine with, so even one that would raise the alarm does not.
  test::vector<TestType, int> single(1, 0);
  impel::inclusive_scan(single.begin(), single.end(), single.begin(), op);
  REQUIRE_ITEMS(alarm, ints{0});
}

IMPEL_TEST("scans of floats repeat bit for bit") {
  constexpr std::size_t n = 250'000;
  test::vector<TestType, float> tenths(n, 0.1F), out(n);
  auto keys = test::upload<TestType>(keys_in_runs(n, 30'000));
  const auto plain = [&] {
    return test::download(out.begin(), impel::inclusive_scan(tenths.begin(), tenths.end(), out.begin()));
  };
  const auto by_key = [&] {
    return test::download(
        out.begin(), impel::inclusive_scan_by_key(keys.begin(), keys.end(), tenths.begin(), out.begin(), same_tens{}));
  };
  const auto first_plain = plain(), first_by_key = by_key();
  for (int run = 0; run < 3; ++run) {
    REQUIRE(test::first_difference(plain(), first_plain) == -1);
    REQUIRE(test::first_difference(by_key(), first_by_key) == -1);
  }
}

IMPEL_TEST("scans take keys and values of 400 bytes") {
  constexpr std::ptrdiff_t n = 3'000;
  ints keys = keys_in_runs(n, 200), sums(n);
  for (int& key : keys) key /= 10;
  const auto values = test::random_items<int>(n);
  auto big_keys = test::upload<TestType>(enlarged(keys)), big_values = test::upload<TestType>(enlarged(values));
  test::vector<TestType, big> out(n);

  impel::inclusive_scan_by_key(big_keys.begin(), big_keys.end(), big_values.begin(), out.begin());
  REQUIRE_ITEMS(out, enlarged(scanned_by_key(keys, values, std::equal_to<>{}, std::plus<>{})));
  std::exclusive_scan(values.begin(), values.end(), sums.begin(), 0);
  impel::exclusive_scan(big_values.begin(), big_values.end(), out.begin());
  REQUIRE_ITEMS(out, enlarged(sums));
}
