// The sequential steps ask no more of iterators than the standard's algorithms do.
#include <impel/seq/compact.h>
#include <impel/seq/partition.h>
#include <impel/seq/reduce_by_key.h>
#include <impel/seq/set_operation.h>
#include <impel/steps/merge.h>
#include <impel/steps/radix_sort.h>
#include <impel/steps/scan.h>
#include <impel/steps/select.h>
#include <impel/steps/transform.h>

#include <algorithm>
#include <forward_list>
#include <iterator>
#include <memory>
#include <sstream>

#include "support/testing.h"

namespace {

namespace steps = impel::steps;
namespace detail = impel::detail;
using length = std::ptrdiff_t;
using numbers = std::vector<int>;

template <template <class> class Step>
length count_from(const auto&... arguments) {
  return steps::run_for<Step, length>(impel::seq, detail::as_is{}, arguments...);
}

/// What `write(out)` prints. An output that is assigned twice, or out of order, shows.
std::string printed(auto write) {
  std::ostringstream text;
  write(std::ostream_iterator<int>(text, " "));
  return text.str();
}

}  // namespace

TEST_CASE("sequential steps read forward iterators and write output iterators") {
  const std::forward_list<int> left{1, 2, 2, 5, 7}, right{2, 3, 7};
  const auto a = left.begin(), b = right.begin();
  const length n = 5, m = 3;
  const auto odd = detail::mapped([](int x) { return x % 2 != 0; }, a);
  const auto less = detail::as_callable(std::less<>{});
  const auto plus = detail::as_callable(std::plus<>{});
  numbers aside;

  REQUIRE(printed([&](auto out) { steps::transform(impel::seq, a, n, out); }) == "1 2 2 5 7 ");
  REQUIRE(printed([&](auto out) { steps::scan(impel::seq, a, n, out, detail::inclusive<int>{}, plus); }) ==
          "1 3 5 10 17 ");
  REQUIRE(printed([&](auto out) { steps::scan(impel::seq, a, n, out, detail::exclusive_from<int>{9}, plus); }) ==
          "9 10 12 14 19 ");
  REQUIRE(printed([&](auto out) { count_from<steps::select_step>(a, odd, n, out); }) == "1 5 7 ");
  REQUIRE(printed([&](auto out) { steps::run<steps::merge_step>(impel::seq, a, n, b, m, out, less); }) ==
          "1 2 2 2 3 5 7 7 ");
  REQUIRE(printed([&](auto out) {
            count_from<steps::set_operation_step>(a, n, b, m, out, less, detail::symmetric_difference_rule{});
          }) == "1 2 3 5 ");

  REQUIRE(printed([&](auto out) { count_from<steps::partition_step>(a, odd, n, out, std::back_inserter(aside)); }) ==
          "1 5 7 ");
  REQUIRE(aside == numbers{2, 2});

  aside.clear();
  const auto equal = detail::as_callable(std::equal_to<>{});
  REQUIRE(printed([&](auto out) {
            count_from<steps::reduce_by_key_step>(a, a, n, std::back_inserter(aside), out, equal, plus);
          }) == "1 4 5 7 ");
  REQUIRE(aside == numbers{1, 2, 5, 7});
}

TEST_CASE("sequential compact reads a flag before its predecessor moves, and moves nothing onto itself") {
  std::forward_list<numbers> items{{0}, {1}, {1}, {2}, {2}, {3}, {4}, {4}};
  const auto first = std::next(items.begin());
  const auto differs = detail::mapped(std::not_equal_to<>{}, items.begin(), first);
  items.resize(1 + count_from<steps::compact_step>(first, differs, length{7}));
  REQUIRE(items == std::forward_list<numbers>{{0}, {1}, {2}, {3}, {4}});
}

TEST_CASE("sequential sorts take proxy references") {
  for (const length n : {5, 33, 70, 1000, 5000}) {
    CAPTURE(n);
    auto expected = test::random_items<bool>(n, 2);
    auto compared = expected, by_bits = expected;
    std::sort(expected.begin(), expected.end());
    steps::stable_sort(impel::seq, compared.begin(), n, std::less<>{});
    steps::radix_sort<detail::sort_order::ascending>(impel::seq, by_bits.begin(), detail::no_values{}, n);
    REQUIRE((compared == expected && by_bits == expected));

    numbers keys = test::random_items<int>(n), sorted_keys = keys;
    std::vector<std::unique_ptr<length>> values(n);
    for (length i = 0; i < n; ++i) values[i] = std::make_unique<length>(keys[i] * n + i);
    std::sort(sorted_keys.begin(), sorted_keys.end());
    steps::stable_sort_by_key(impel::seq, keys.data(), values.data(), n, std::less<>{});
    REQUIRE(keys == sorted_keys);
    REQUIRE(std::is_sorted(values.begin(), values.end(), [](const auto& a, const auto& b) { return *a < *b; }));
  }
}

TEST_CASE("the radix sort of a GPU thread is stable") {
  using rows = detail::serial::rows<detail::sort_order::descending, int*, int*>;
  constexpr length n = 1000;
  numbers keys = test::random_items<int>(n, 300), values(n), spare_keys(n), spare_values(n);
  for (length i = 0; i < n; ++i) {
    keys[i] -= 150;
    values[i] = static_cast<int>(i - keys[i] * n);
  }
  numbers expected = values;
  std::sort(expected.begin(), expected.end());
  detail::serial::narrow_radix_sort(rows{keys.data(), values.data()}, rows{spare_keys.data(), spare_values.data()}, n,
                                    detail::serial::side::spare);
  REQUIRE(spare_values == expected);
  REQUIRE(std::is_sorted(spare_keys.rbegin(), spare_keys.rend()));
}
