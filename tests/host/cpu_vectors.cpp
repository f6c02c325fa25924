// The host's vector code gives the same answers in vectors of every width, on any number of threads.
#include <impel/copy.h>
#include <impel/count.h>
#include <impel/extrema.h>
#include <impel/iterator/zip_iterator.h>
#include <impel/partition.h>
#include <impel/reduce.h>
#include <impel/scan.h>
#include <impel/transform.h>
#include <impel/unique.h>

#include <algorithm>
#include <numeric>

#include "host/crews.h"
#include "support/fixed_tree.h"

namespace {

using test::on_crew;
using length = std::ptrdiff_t;

/// Calls `check()` at each width of vectors, alone and with threads.
void for_widths(auto check) {
  struct restore_limit {
    int bytes = impel::detail::cpu::vector_limit;
    ~restore_limit() { impel::detail::cpu::vector_limit = bytes; }
  } const restore;
  for (const int bytes : {16, 32, 64}) {
    CAPTURE(bytes);
    impel::detail::cpu::vector_limit = bytes;
    test::with_crew({test::runtime::reluctant, 1}, check);
    test::with_crew({test::runtime::threads, 3}, check);
  }
}

/// Calls `body(keys)` with rising keys, in runs that are all single, short, long, and as one.
template <class T>
void for_runs(auto body) {
  for (const length n : {1, 64, 65, 1000, 2048, 2050, 12'289}) {
    for (const std::uint64_t run : {1, 2, 19, 700, 1'000'000}) {
      CAPTURE(n, run);
      std::vector<T> keys(n);
      for (length i = 1; i < n; ++i) keys[i] = keys[i - 1] + (test::random_bits(run, i) % run == 0 ? 1 : 0);
      body(keys);
    }
  }
}

}  // namespace

TEMPLATE_TEST_CASE("selections pack items in vectors", "", std::uint32_t, double) {
  using items = std::vector<TestType>;
  for_runs<int>([](const std::vector<int>& keys) {
    const length n = std::ssize(keys);
    const auto odd = [](int key) { return key % 2 != 0; };
    items all(n), flagged, others;
    std::iota(all.begin(), all.end(), 1);
    for (length i = 0; i < n; ++i) (odd(keys[i]) ? flagged : others).push_back(all[i]);
    items both = flagged, heads(keys.back() + 1);
    both.insert(both.end(), others.begin(), others.end());
    std::iota(heads.begin(), heads.end(), 0);

    for_widths([&] {
      items out(flagged.size() + 16), rest(others.size()), padded = flagged;
      padded.resize(out.size());
      impel::partition_copy(on_crew, all.begin(), all.end(), keys.begin(), out.begin(), rest.begin(), odd);
      REQUIRE((out == padded && rest == others));
      REQUIRE(impel::count_if(on_crew, keys.begin(), keys.end(), odd) == std::ssize(flagged));

      out = all;
      const auto boundary = impel::stable_partition(on_crew, out.begin(), out.end(), keys.begin(), odd);
      REQUIRE((out == both && boundary - out.begin() == std::ssize(flagged)));

      out.assign(keys.begin(), keys.end());
      out.erase(impel::unique(on_crew, out.begin(), out.end()), out.end());
      REQUIRE(test::first_difference(out, heads) == -1);
    });
  });
}

TEMPLATE_TEST_CASE("runs are summed in vectors", "", float, std::int64_t) {
  using numbers = std::vector<TestType>;
  for_runs<TestType>([](const numbers& keys) {
    const length n = std::ssize(keys);
    const auto values = test::random_items<TestType>(n);
    numbers inclusive = values, exclusive(n, 7), totals{values[0]};
    for (length i = 1; i < n; ++i) {
      if (keys[i] == keys[i - 1]) {
        totals.back() = inclusive[i] += inclusive[i - 1];
        exclusive[i] += inclusive[i - 1];
      } else {
        totals.push_back(values[i]);
      }
    }
    for_widths([&] {
      numbers out = keys;
      impel::inclusive_scan_by_key(on_crew, out.begin(), out.end(), values.begin(), out.begin());
      REQUIRE(test::first_difference(out, inclusive) == -1);
      out = values;
      impel::exclusive_scan_by_key(on_crew, keys.begin(), keys.end(), out.begin(), out.begin(), TestType{7});
      REQUIRE(test::first_difference(out, exclusive) == -1);
      numbers heads(totals.size()), sums(totals.size());
      impel::reduce_by_key(on_crew, keys.begin(), keys.end(), values.begin(), heads.begin(), sums.begin());
      REQUIRE(test::first_difference(sums, totals) == -1);
      REQUIRE(heads.back() == keys.back());
    });
  });
}

TEMPLATE_TEST_CASE("integers are scanned in vectors", "", std::uint8_t, std::int16_t, std::int64_t) {
  for (const length n : {65, 1441, 40'001}) {
    const auto items = test::random_items<TestType>(n, 256);
    std::vector<TestType> expected(n), out(n);
    std::exclusive_scan(items.begin(), items.end(), expected.begin(), TestType{5}, std::plus<TestType>{});
    for_widths([&] {
      impel::exclusive_scan(on_crew, items.begin(), items.end(), out.begin(), TestType{5});
      REQUIRE(test::first_difference(out, expected) == -1);
    });
  }
}

TEMPLATE_TEST_CASE("extrema are found in vectors", "", std::int8_t, std::uint32_t, double) {
  for_widths([] {
    for (const length n : {1, 15, 64, 257, 2048, 2049, 12'289}) {
      for (const length place : {length{0}, n / 3, n - 1}) {
        CAPTURE(n, place);
        auto items = test::random_items<TestType>(n, 100);
        for (TestType& item : items) ++item;
        items[place] = 0, items[n - 1 - place] = 127;
        const auto first = items.begin(), last = items.end();
        REQUIRE(impel::min_element(on_crew, first, last) - first == std::min_element(first, last) - first);
        REQUIRE(impel::minmax_element(on_crew, first, last).second - first ==
                std::minmax_element(first, last).second - first);
      }
    }
  });
}

TEST_CASE("a search in vectors sees a lone match at every position") {
  for_widths([] {
    std::vector<int> items(300);
    for (auto match = items.begin(); match != items.end(); ++match) {
      *match = 1;
      REQUIRE(impel::detail::cpu::first_flagged(items.data(), std::ssize(items)) == match - items.begin());
      *match = 0;
    }
  });
}

TEST_CASE("zipped arrays of numbers are assigned a column at a time") {
  for_widths([] {
    for (const length n : {1, 32, 33, 12'289}) {
      CAPTURE(n);
      const auto a = test::random_items<int>(n, 1000), b = test::random_items<int>(n, 1000, 2);
      std::vector<int> narrow(n);
      std::vector<double> wide(n);
      const auto in = impel::make_zip_iterator(a.begin(), b.begin());
      const auto out = impel::make_zip_iterator(narrow.begin(), wide.begin());
      impel::copy(on_crew, in, in + n, out);
      REQUIRE((narrow == a && std::ranges::equal(wide, b)));
      const auto swapped = [](auto row) { return impel::make_tuple(impel::get<1>(row), impel::get<0>(row)); };
      impel::transform(on_crew, out, out + n, out, swapped);
      REQUIRE((narrow == b && std::ranges::equal(wide, a)));
    }
  });
}

TEMPLATE_TEST_CASE("reproducible sums by key have the sequential bits in any vectors", "", float, double) {
  using numbers = std::vector<TestType>;
  const auto check = [](const numbers& keys) {
    const length n = std::ssize(keys);
    const auto values = test::uneven_numbers<TestType>(n);
    const auto sums_under = [&](const auto& policy) {
      numbers inclusive = keys, exclusive = values, heads(n), totals(n);
      impel::inclusive_scan_by_key(policy, inclusive.begin(), inclusive.end(), values.begin(), inclusive.begin());
      impel::exclusive_scan_by_key(policy, keys.begin(), keys.end(), exclusive.rbegin(), exclusive.rbegin(),
                                   TestType{0.3F});
      const auto ends =
          impel::reduce_by_key(policy, keys.begin(), keys.end(), values.begin(), heads.begin(), totals.begin());
      heads.erase(ends.first, heads.end());
      return std::vector{inclusive, exclusive, heads, totals};
    };
    const auto expected = sums_under(impel::seq.reproducible());
    for_widths(
        [&] { REQUIRE(std::ranges::equal(sums_under(on_crew.reproducible()), expected, test::same_bits<TestType>)); });
  };
  for_runs<TestType>(check);
  for (const length run : {9000, 200'000}) {  // Across tasks, and across a group of tiles.
    numbers keys(210'001);
    for (length i = 0; i < std::ssize(keys); ++i) keys[i] = static_cast<TestType>(i - i % run);
    check(keys);
  }
}

TEMPLATE_TEST_CASE("reproducible sums have the same bits in any vectors and on any threads", "", float, double) {
  const auto items = test::uneven_numbers<TestType>(70'001);
  const test::fixed_tree<TestType, std::plus<>> tree{true, {}};
  const TestType init = 0.3F, total = tree.reduce(items, init);
  const auto expected = tree.scan(items, init).exclusive;
  const auto check = [&] {
    std::vector<TestType> out(items.size());
    impel::exclusive_scan(on_crew.reproducible(), items.begin(), items.end(), out.begin(), init);
    REQUIRE(test::first_difference(out, expected) == -1);
    REQUIRE(impel::reduce(on_crew.reproducible(), items.begin(), items.end(), init) == total);
  };
  for_widths(check);
  test::for_crews({2, 17, 128}, check);
}
