// Lookups that are many enough for the GPU to sample the range first.
#include <impel/binary_search.h>
#include <impel/device_vector.h>
#include <impel/iterator/counting_iterator.h>
#include <impel/scratch_buffer.h>

#include <algorithm>

#include "support/testing.h"

namespace {

/// Looks up odd and even numbers in the even ones, each of which occurs `copies` times.
template <class T>
void check_lookups(int n, int copies, int skipped) {
  CAPTURE(n, copies, skipped);
  std::vector<T> sorted(skipped + n);
  for (int i = 0; i < n; ++i) sorted[skipped + i] = static_cast<T>(i / copies * 2LL);
  const int last = (n - 1) / copies * 2;
  auto wanted = test::random_items<int>(1 << 19, last + 2);
  // Values in order take a shortcut.
  for (int i = 0; i < 20'000; ++i) wanted.push_back(i < 10'000 ? i : last + i - 19'900);
  wanted.insert(wanted.end(), {-1, 0, last, last + 1, last + 2});
  std::vector<int> lower, upper, found;
  for (const int value : wanted) {
    lower.push_back(static_cast<int>(std::clamp<long long>((value + 1LL) / 2 * copies, 0, n)));
    upper.push_back(static_cast<int>(std::clamp<long long>((value + 2LL) / 2 * copies, 0, n)));
    found.push_back(lower.back() != upper.back() ? 1 : 0);
  }

  const impel::device_vector<T> items = sorted;
  const impel::device_vector<int> values = wanted;
  impel::device_vector<int> out(wanted.size());
  impel::lower_bound(items.begin() + skipped, items.end(), values.begin(), values.end(), out.begin());
  REQUIRE_ITEMS(out, lower);
  if constexpr (std::is_same_v<T, int>) {
    impel::upper_bound(items.begin() + skipped, items.end(), values.begin(), values.end(), out.begin());
    REQUIRE_ITEMS(out, upper);
    impel::binary_search(items.begin() + skipped, items.end(), values.begin(), values.end(), out.begin());
    REQUIRE_ITEMS(out, found);
  }
}

/// Looks up so many numbers from `first` on that the GPU marks some of their bounds first, if they rise.
template <class T, class Count>
void check_counted(std::vector<T> sorted, Count first) {
  CAPTURE(sorted.size(), first);
  constexpr int count = (1 << 19) + 65;
  const impel::counting_iterator<Count> values(first);
  std::ranges::sort(sorted);
  std::vector<int> lower, upper, found;
  for (int i = 0; i < count; ++i) {
    const auto [low, high] = std::ranges::equal_range(sorted, static_cast<T>(values[i]));
    lower.push_back(static_cast<int>(low - sorted.begin()));
    upper.push_back(static_cast<int>(high - sorted.begin()));
    found.push_back(low != high ? 1 : 0);
  }
  const impel::device_vector<T> items = sorted;
  impel::device_vector<int> out(count);
  impel::lower_bound(items.begin(), items.end(), values, values + count, out.begin());
  REQUIRE_ITEMS(out, lower);
  impel::upper_bound(items.begin(), items.end(), values, values + count, out.begin());
  REQUIRE_ITEMS(out, upper);
  impel::binary_search(items.begin(), items.end(), values, values + count, out.begin());
  REQUIRE_ITEMS(out, found);
}

}  // namespace

TEST_CASE("many lookups in a long range find their bounds") {
  check_lookups<int>(1 << 16, 1, 0);
  check_lookups<int>(1 << 16, 5, 3);
  check_lookups<int>((1 << 20) - 1, 1000, 0);
  check_lookups<int>(1 << 20, 1 << 20, 0);
  check_lookups<int>((1 << 20) + 4095, 3, 1);
  check_lookups<int>(3'000'017, 1, 0);  // With so few lookups for each item, leaves are long.
}

TEST_CASE("many lookups take items of any width") {
  check_lookups<short>(300'007, 20, 0);
  check_lookups<long long>(300'007, 2, 0);
}

TEST_CASE("consecutive numbers find their bounds, even if they wrap around or start below zero") {
  for (const int n : {0, 100, 2'000'003}) check_counted(test::random_items<unsigned>(n, 600'000), 7U);
  auto around_zero = test::random_items<unsigned>(30'000, 60'000);
  for (unsigned& item : around_zero) item -= 30'000;
  check_counted(around_zero, 0U - 20'001);
  check_counted(std::vector<int>(around_zero.begin(), around_zero.end()), -20'001);
}

TEST_CASE("the scratch for consecutive numbers does not depend on where they start") {
  constexpr int count = 1 << 19;
  const impel::device_vector<int> items(100);
  impel::device_vector<int> out(count);
  const auto bytes_from = [&](int first) {
    const impel::counting_iterator<int> values(first);
    return impel::scratch_bytes(impel::cuda::par, [&](auto policy) {
      impel::lower_bound(policy, items.begin(), items.end(), values, values + count, out.begin());
    });
  };
  REQUIRE(bytes_from(0) > 0);
  REQUIRE(bytes_from(-1) == bytes_from(0));
}
