// Inputs that send the host algorithms down paths of their own.
#include <impel/copy.h>
#include <impel/extrema.h>
#include <impel/fill.h>
#include <impel/iterator/zip_iterator.h>
#include <impel/remove.h>
#include <impel/sort.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <limits>
#include <numeric>

#include "support/testing.h"

IMPEL_TEST("extrema of numbers are found at every place, in both orders") {
  constexpr int n = 600;
  for (int place = 0; place < n - 1; ++place) {
    CAPTURE(place);
    std::vector<double> items(n, 1.0);
    items[place] = 0.0;
    items[n - 1] = -0.0;
    const auto first = items.begin(), last = items.end();
    REQUIRE(impel::min_element(test::policy<TestType>, first, last) - first == place);
    REQUIRE(impel::max_element(test::policy<TestType>, first, last, std::greater<>{}) - first == place);
  }
}

IMPEL_TEST("a NaN hides no extreme number") {
  auto items = test::random_items<float>(5000, 1'000'000);
  const auto expected = std::minmax_element(items.begin(), items.end());
  for (auto item = items.begin(); item != items.end(); ++item) {
    const bool is_extreme = item == expected.first || item == expected.second;
    if (!is_extreme && (item - items.begin()) % 256 < 100) *item = std::numeric_limits<float>::quiet_NaN();
  }
  const auto found = impel::minmax_element(test::policy<TestType>, items.begin(), items.end());
  REQUIRE(found.first == expected.first);
  REQUIRE(found.second == expected.second);
}

IMPEL_TEST("selection keeps long unbroken stretches") {
  for (const int n : {1000, 30'000}) {
    for (const int gap : {0, 1, n / 2, n - 1, n}) {
      CAPTURE(n, gap);
      std::vector<int> items(n), copies(n);
      std::iota(items.begin(), items.end(), 0);
      auto expected = items;
      std::erase(expected, gap);
      const auto policy = test::policy<TestType>;
      copies.erase(impel::remove_copy(policy, items.begin(), items.end(), copies.begin(), gap), copies.end());
      items.erase(impel::remove(policy, items.begin(), items.end(), gap), items.end());
      REQUIRE(test::first_difference(copies, expected) == -1);
      REQUIRE(test::first_difference(items, expected) == -1);
    }
  }
}

IMPEL_TEST("nearly sorted and nearly reversed items keep their ties in order") {
  const auto fewer_tens = [](int a, int b) { return a / 10 < b / 10; };
  for (const int n : {200, 1000, 5001, 70'000}) {
    for (const bool falling : {false, true}) {
      CAPTURE(n, falling);
      std::vector<int> items(n);
      for (int i = 0; i < n; ++i) items[i] = i % 199 == 7 ? i * 31 % n : falling ? n - i : i;
      auto expected = items;
      std::stable_sort(expected.begin(), expected.end(), fewer_tens);
      impel::stable_sort(test::policy<TestType>, items.begin(), items.end(), fewer_tens);
      REQUIRE(test::first_difference(items, expected) == -1);
    }
  }
}

IMPEL_TEST("tuples of integers sort in dictionary order") {
  constexpr int n = 5000;
  auto majors = test::random_items<int>(n, 40), minors = test::random_items<int>(n, 40, 2);
  std::vector<std::pair<int, int>> expected;
  expected.reserve(n);
  for (int i = 0; i < n; ++i) expected.emplace_back(majors[i] -= 20, minors[i] -= 20);
  std::sort(expected.begin(), expected.end());

  const auto rows = impel::make_zip_iterator(majors.begin(), minors.begin());
  impel::sort(test::policy<TestType>, rows, rows + n);
  int wrong = 0;
  for (int i = 0; i < n; ++i) wrong += std::pair(majors[i], minors[i]) != expected[i] ? 1 : 0;
  REQUIRE(wrong == 0);
}

IMPEL_TEST("filling with zero clears the range alone, and keeps the sign") {
  for (const int n : {0, 5, 150'001}) {
    for (const float zero : {0.0F, -0.0F}) {
      CAPTURE(n, zero);
      std::vector<float> items(n + 2, 1.0F);
      impel::fill(test::policy<TestType>, items.begin() + 1, items.end() - 1, zero);
      const auto is_same_zero = [zero](float item) { return item == 0 && std::signbit(item) == std::signbit(zero); };
      REQUIRE(std::all_of(items.begin() + 1, items.end() - 1, is_same_zero));
      REQUIRE(items.front() + items.back() == 2.0F);
    }
  }
}
