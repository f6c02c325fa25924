#include <impel/equal.h>
#include <impel/find.h>
#include <impel/iterator/counting_iterator.h>
#include <impel/logical.h>
#include <impel/mismatch.h>

#include <algorithm>
#include <list>

#include "streaming_items.h"

using namespace test::streaming;

namespace {

/// Where to put something to find among `n` items; the last place means nowhere.
offsets places_in(std::ptrdiff_t n) { return n == 0 ? offsets{0} : offsets{0, n / 3, n - 1, n}; }

/// `n` times `plain`, except for `odd` at `place` and at every 1,000th item after it.
ints marked_from(std::ptrdiff_t n, std::ptrdiff_t place, int plain, int odd) {
  ints items(n, plain);
  for (; place < n; place += 1'000) items[place] = odd;
  return items;
}

}  // namespace

IMPEL_TEST("find and the logical algorithms see the first match") {
  for (const auto n : test::lengths()) {
    for (const auto place : places_in(n)) {
      CAPTURE(n, place);
      auto rare = test::upload<TestType>(marked_from(n + 1, place + 1, 1, 2));
      const auto first = rare.begin() + 1;
      REQUIRE(impel::find(first, rare.end(), 2) - first == place);
      REQUIRE(impel::find_if(wide_policy<TestType>, first, rare.end(), has_bit_two{}) - first == place);
      REQUIRE(impel::any_of(first, rare.end(), has_bit_two{}) == (place < n));
      REQUIRE(impel::none_of(first, rare.end(), has_bit_two{}) == (place == n));

      auto common = test::upload<TestType>(marked_from(n, place, 2, 1));
      REQUIRE(impel::find_if_not(common.begin(), common.end(), has_bit_two{}) - common.begin() == place);
      REQUIRE(impel::all_of(common.begin(), common.end(), has_bit_two{}) == (place == n));
    }
  }
}

IMPEL_TEST("find goes past 2^32 items") {
  if constexpr (test::full_tier) {
    constexpr long long n = (1LL << 32) + 5;
    const impel::counting_iterator<long long> numbers(0);
    REQUIRE(impel::find(test::policy<TestType>, numbers, numbers + n, n - 2) - numbers == n - 2);
  }
}

IMPEL_TEST("mismatch, equal and lexicographical_compare see the first difference") {
  for (const auto n : test::lengths()) {
    for (const auto place : places_in(n)) {
      CAPTURE(n, place);
      // Any later difference points the other way.
      ints changed = marked_from(n, place, 15, 14);
      if (place < n) changed[place] = 16;
      test::vector<TestType, int> a(n, 15);
      auto b = test::upload<TestType>(changed);

      const auto at = impel::mismatch(a.begin(), a.end(), b.begin());
      REQUIRE(at.first - a.begin() == place);
      REQUIRE(at.second - b.begin() == place);
      REQUIRE(impel::mismatch(a.begin(), a.end(), b.begin(), b.begin() + n / 2).second - b.begin() ==
              std::min(place, n / 2));
      REQUIRE(impel::mismatch(a.begin(), a.end(), b.begin(), same_tens{}).first == a.end());
      REQUIRE(impel::mismatch(a.begin(), a.end(), b.begin(), b.end(), same_tens{}).first == a.end());

      REQUIRE(impel::equal(a.begin(), a.end(), b.begin()) == (place == n));
      REQUIRE(impel::equal(test::policy<TestType>, a.begin(), a.end(), b.begin(), b.end()) == (place == n));
      REQUIRE(impel::equal(a.begin(), a.end(), b.begin(), same_tens{}));
      REQUIRE(impel::equal(a.begin(), a.end(), b.begin(), b.begin() + n / 2, same_tens{}) == (n == 0));

      REQUIRE(impel::lexicographical_compare(a.begin(), a.end(), b.begin(), b.end()) == (place < n));
      REQUIRE_FALSE(impel::lexicographical_compare(b.begin(), b.end(), a.begin(), a.end(), impel::less<>{}));
      REQUIRE(impel::lexicographical_compare(b.begin(), b.begin() + place, a.begin(), a.end()) == (place < n));
    }
  }
}

IMPEL_TEST("equal compares a host range with one of any system") {
  const ints items{1, 2, 3};
  const std::list<long> same{1, 2, 3}, other{1, 2, 4};
  auto there = test::upload<TestType>(items);
  REQUIRE(impel::equal(items.begin(), items.end(), there.begin()));
  REQUIRE(impel::equal(there.begin(), there.end(), same.begin(), same.end()));
  REQUIRE_FALSE(impel::equal(there.begin(), there.end(), other.begin()));
  REQUIRE_FALSE(impel::equal(items.begin(), items.end() - 1, there.begin(), there.end()));
}

IMPEL_TEST("the searches for patterns agree with the standard's") {
  for (const auto n : test::lengths()) {
    // Three kinds of tens, so that short patterns are common and long ones rare.
    const auto items = test::random_items<int>(n, 30);
    auto in = test::upload<TestType>(items);
    const auto first = in.begin(), last = in.end();
    const auto begin = items.begin(), end = items.end();

    for (const int width : {0, 1, 2, 3, 9, 40}) {
      CAPTURE(n, width);
      const ints wanted = width <= n ? ints(end - width, end) : test::random_items<int>(width, 30);
      auto pattern = test::upload<TestType>(wanted);

      REQUIRE(impel::search(first, last, pattern.begin(), pattern.end(), same_tens{}) - first ==
              std::search(begin, end, wanted.begin(), wanted.end(), same_tens{}) - begin);
      REQUIRE(impel::find_end(first, last - (n > 0 ? 1 : 0), pattern.begin(), pattern.end(), same_tens{}) - first ==
              std::find_end(begin, end - (n > 0 ? 1 : 0), wanted.begin(), wanted.end(), same_tens{}) - begin);
      REQUIRE(impel::find_first_of(first, last, pattern.begin(), pattern.end()) - first ==
              std::find_first_of(begin, end, wanted.begin(), wanted.end()) - begin);
      REQUIRE(impel::search_n(first, last, width, 15, same_tens{}) - first ==
              std::search_n(begin, end, width, 15, same_tens{}) - begin);
    }
  }
}

IMPEL_TEST("adjacent_find and search_n find a streak wherever it is") {
  for (const auto n : test::lengths()) {
    for (const auto place : places_in(n)) {
      for (const std::ptrdiff_t length : {std::ptrdiff_t{2}, n / 2 + 1}) {
        CAPTURE(n, place, length);
        ints items(n);
        for (int i = 0; i < n; ++i) items[i] = i >= place && i < place + length ? 15 : 20 + 10 * (i % 2);
        auto in = test::upload<TestType>(items);
        REQUIRE(impel::adjacent_find(in.begin(), in.end()) - in.begin() ==
                std::adjacent_find(items.begin(), items.end()) - items.begin());
        for (const auto count : {length - 1, length, length + 1}) {
          REQUIRE(impel::search_n(in.begin(), in.end(), count, 15, same_tens{}) - in.begin() ==
                  std::search_n(items.begin(), items.end(), count, 15) - items.begin());
        }
      }
    }
  }
}

IMPEL_TEST("searches store their results, and stop at a deferred end") {
  auto in = test::upload<TestType>(ints{1, 1, 4, 4, 2}), other = test::upload<TestType>(ints{1, 1, 5, 4, 2});
  test::vector<TestType, int> count(1, 4), results(6, -1);
  const auto into = [&](int at) { return test::policy<TestType>.into(results.begin() + at); };

  impel::find_if(into(0), in.begin(), deferred(in, count), has_bit_two{});
  impel::any_of(into(1), in.begin(), deferred(in, count), has_bit_two{});
  impel::mismatch(into(2), in.begin(), deferred(in, count), other.begin());
  impel::search_n(into(4), in.begin(), in.end(), 2, 4);
  impel::lexicographical_compare(into(5), in.begin(), in.end(), other.begin(), other.end());
  REQUIRE_ITEMS(results, (ints{4, 0, 2, 2, 2, 1}));
}
