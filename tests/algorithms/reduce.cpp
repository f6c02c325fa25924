#include <impel/count.h>
#include <impel/extrema.h>
#include <impel/inner_product.h>
#include <impel/iterator/constant_iterator.h>
#include <impel/iterator/counting_iterator.h>
#include <impel/iterator/discard_iterator.h>
#include <impel/reduce.h>
#include <impel/transform_reduce.h>

#include <algorithm>
#include <limits>
#include <numeric>

#include "streaming_items.h"

using namespace test::streaming;

namespace {

struct fewer_tens {
  IMPEL_HOST_DEVICE bool operator()(int a, int b) const { return a / 10 < b / 10; }
};

/// Too big to travel with its position.
struct record {
  int key;
  int payload[15];

  IMPEL_HOST_DEVICE friend bool operator<(const record& a, const record& b) { return a.key < b.key; }
};

}  // namespace

IMPEL_TEST("reduce sums at any alignment") {
  test::for_types<int, unsigned char, long long, double>([&]<class T>() {
    for (const auto n : test::lengths()) {
      CAPTURE(n);
      const auto items = test::random_items<T>(n + 3);
      auto in = test::upload<TestType>(items);
      REQUIRE(impel::reduce(in.begin() + 3, in.end()) == std::accumulate(items.begin() + 3, items.end(), T{}));
      REQUIRE(impel::reduce(wide_policy<TestType>, in.begin(), in.end() - 3, T{50}) ==
              std::accumulate(items.begin(), items.end() - 3, T{50}));
    }
  });
}

IMPEL_TEST("reduce keeps its operands in order") {
  for (const auto n : test::lengths()) {
    CAPTURE(n);
    const auto maps = random_maps(n);
    auto in = test::upload<TestType>(maps);
    REQUIRE(impel::reduce(in.begin(), in.end(), affine{3, 5}, then{}) ==
            std::accumulate(maps.begin(), maps.end(), affine{3, 5}, then{}));
  }
}

IMPEL_TEST("reduce sums in the type of its initial value") {
  test::vector<TestType, unsigned char> bytes(40'001, 200);
  REQUIRE(impel::reduce(bytes.begin() + 1, bytes.end(), 0) == 8'000'000);
  test::vector<TestType, float> halves(2, 0.5F);
  const auto sum = impel::reduce(halves.begin(), halves.end(), 0.0);
  STATIC_REQUIRE(std::is_same_v<decltype(sum), const double>);
  REQUIRE(sum == 1.0);
}

IMPEL_TEST("reductions store their results, and stop at a deferred end") {
  auto in = test::upload<TestType>(ints{5, 2, 9, 2, 0, 100});
  test::vector<TestType, int> count(1, 4), results(7);
  const auto into = [&](int at) { return test::policy<TestType>.into(results.begin() + at); };

  impel::reduce(into(0), in.begin(), deferred(in, count));
  impel::reduce_into(in.begin(), deferred(in, count), results.begin() + 1, 100, impel::plus<>{});
  impel::count_if(into(2), in.begin(), deferred(in, count), has_bit_two{});
  impel::min_element(into(3), in.begin(), deferred(in, count));
  impel::minmax_element(into(4), in.begin(), deferred(in, count));
  impel::reduce_into(test::policy<TestType>, in.begin(), deferred(in, count), results.begin() + 6);
  REQUIRE_ITEMS(results, (ints{18, 118, 2, 1, 1, 2, 18}));
}

IMPEL_TEST("transform_reduce takes either order of arguments, and inner_product two ranges") {
  for (const auto n : test::lengths()) {
    CAPTURE(n);
    const auto xs = test::random_items<int>(n, 10), ys = test::random_items<int>(n, 10, 2);
    auto x = test::upload<TestType>(xs), y = test::upload<TestType>(ys);

    const int thrice = 1 + 3 * std::accumulate(xs.begin(), xs.end(), 0);
    REQUIRE(impel::transform_reduce(x.begin(), x.end(), tripled{}, 1, impel::plus<>{}) == thrice);
    REQUIRE(impel::transform_reduce(x.begin(), x.end(), 1, impel::plus<>{}, tripled{}) == thrice);

    const int dot = std::inner_product(xs.begin(), xs.end(), ys.begin(), 2);
    REQUIRE(impel::transform_reduce(x.begin(), x.end(), y.begin(), 2) == dot);
    REQUIRE(impel::inner_product(x.begin(), x.end(), y.begin(), 2) == dot);

    const int gap = std::inner_product(xs.begin(), xs.end(), ys.begin(), -99, impel::maximum<>{}, std::minus<>{});
    REQUIRE(impel::transform_reduce(x.begin(), x.end(), y.begin(), -99, impel::maximum<>{}, std::minus<>{}) == gap);
    REQUIRE(impel::inner_product(x.begin(), x.end(), y.begin(), -99, impel::maximum<>{}, std::minus<>{}) == gap);
  }
}

IMPEL_TEST("count and count_if count") {
  for (const auto n : test::lengths()) {
    CAPTURE(n);
    const auto items = test::random_items<int>(n + 1, 8);
    auto in = test::upload<TestType>(items);
    REQUIRE(impel::count(in.begin() + 1, in.end(), 5) == std::count(items.begin() + 1, items.end(), 5));
    REQUIRE(impel::count(in.begin(), in.end(), in[0]) == std::count(items.begin(), items.end(), items[0]));
    REQUIRE(impel::count_if(wide_policy<TestType>, in.begin() + 1, in.end(), has_bit_two{}) ==
            std::count_if(items.begin() + 1, items.end(), has_bit_two{}));
  }
}

IMPEL_TEST("reductions go past 2^32 items") {
  if constexpr (test::full_tier) {
    constexpr auto policy = test::policy<TestType>;
    constexpr long long n = (1LL << 32) + 5;
    const impel::constant_iterator<int> ones(1);
    const impel::counting_iterator<long long> numbers(0);
    REQUIRE(impel::count(policy, ones, ones + n, 1) == n);
    REQUIRE(impel::max_element(policy, numbers, numbers + n) - numbers == n - 1);
  }
}

IMPEL_TEST("reduce_by_key goes past 2^31 items") {
  if constexpr (test::full_tier) {
    constexpr long long n = (1LL << 31) + 1;
    const impel::constant_iterator<long long> ones(1);
    test::vector<TestType, long long> keys(1), sums(1);
    const auto ends = impel::reduce_by_key(test::policy<TestType>, ones, ones + n, ones, keys.begin(), sums.begin());
    REQUIRE_ITEMS(sums.begin(), ends.second, std::vector<long long>{n});
  }
}

IMPEL_TEST("the extrema are the first of their equals") {
  for (const auto n : test::lengths()) {
    CAPTURE(n);
    const auto items = test::random_items<int>(n + 1, 1 + n / 3);
    auto in = test::upload<TestType>(items);
    const auto first = in.begin() + 1;
    const auto host = items.begin() + 1;

    const auto smallest = std::min_element(host, items.end()) - host;
    const auto largest = std::max_element(host, items.end()) - host;
    REQUIRE(impel::min_element(first, in.end()) - first == smallest);
    REQUIRE(impel::max_element(wide_policy<TestType>, first, in.end()) - first == largest);

    const auto both = impel::minmax_element(first, in.end(), fewer_tens{});
    REQUIRE(both.first - first == std::min_element(host, items.end(), fewer_tens{}) - host);
    REQUIRE(both.second - first == std::max_element(host, items.end(), fewer_tens{}) - host);
  }
}

IMPEL_TEST("the extrema of big items are found where they are") {
  std::vector<record> records;
  for (const int key : test::random_items<int>(20'000, 5'000)) records.push_back({key, {}});
  auto in = test::upload<TestType>(records);
  const auto both = impel::minmax_element(in.begin(), in.end());
  REQUIRE(both.first - in.begin() == std::min_element(records.begin(), records.end()) - records.begin());
  REQUIRE(both.second - in.begin() == std::max_element(records.begin(), records.end()) - records.begin());
}

IMPEL_TEST("infinity can be an extreme") {
  for (const float infinity : {std::numeric_limits<float>::infinity(), -std::numeric_limits<float>::infinity()}) {
    for (const int n : {2, 50'000}) {
      test::vector<TestType, float> items(n, infinity);
      const auto both = impel::minmax_element(items.begin(), items.end());
      REQUIRE(both.first == items.begin());
      REQUIRE(both.second == items.begin());
    }
  }
}

IMPEL_TEST("reduce_by_key keeps each run's first key, and its values in order") {
  for (const auto n : test::lengths()) {
    for (const std::uint64_t run_length : {1, 4, 10'000}) {
      CAPTURE(n, run_length);
      const ints keys = keys_in_runs(n, run_length);
      const auto maps = random_maps(n);
      ints heads;
      std::vector<affine> folds;
      for (std::ptrdiff_t i = 0; i < n; ++i) {
        if (i > 0 && same_tens{}(keys[i - 1], keys[i])) {
          folds.back() = then{}(folds.back(), maps[i]);
        } else {
          heads.push_back(keys[i]);
          folds.push_back(maps[i]);
        }
      }

      auto keys_in = test::upload<TestType>(keys);
      auto values_in = test::upload<TestType>(maps);
      test::vector<TestType, int> keys_out(n);
      test::vector<TestType, affine> values_out(n);
      const auto ends = impel::reduce_by_key(keys_in.begin(), keys_in.end(), values_in.begin(), keys_out.begin(),
                                             values_out.begin(), same_tens{}, then{});
      REQUIRE_ITEMS(keys_out.begin(), ends.first, heads);
      REQUIRE_ITEMS(values_out.begin(), ends.second, folds);
    }
  }
}

IMPEL_TEST("reduce_by_key sums by default, stops at a deferred end and stores its counts") {
  auto keys = test::upload<TestType>(ints{1, 1, 2, 1, 1, 1}), values = test::upload<TestType>(ints{1, 2, 3, 4, 5, 6});
  test::vector<TestType, int> count(1, 5), sums(4), ends(2);
  impel::reduce_by_key(wide_policy<TestType>.into(ends.begin()), keys.begin(), deferred(keys, count), values.begin(),
                       impel::discard_iterator<>(), sums.begin());
  REQUIRE_ITEMS(ends, (ints{3, 3}));
  REQUIRE_ITEMS(sums, (ints{3, 3, 9, 0}));
}

IMPEL_TEST("a reduction's operator sees real items only") {
  test::vector<TestType, int> alarm(1);
  const checked_minimum op{raw(alarm)};
  for (const auto n : test::lengths()) {
    auto values = test::upload<TestType>(checked_items(n)), keys = test::upload<TestType>(keys_in_runs(n, 50));
    test::vector<TestType, int> keys_out(n), values_out(n);
    impel::reduce(values.begin(), values.end(), checked_minimum::lowest, op);
    impel::reduce_by_key(keys.begin(), keys.end(), values.begin(), keys_out.begin(), values_out.begin(), same_tens{},
                         op);
  }
  REQUIRE_ITEMS(alarm, ints{0});
}
