// Lookups in a range long enough for the GPU to sample it first.
#include <impel/binary_search.h>
#include <impel/device_vector.h>

#include <algorithm>

#include "support/testing.h"

TEST_CASE("many lookups in a long range agree with the standard's") {
  for (const std::ptrdiff_t n : {1 << 20, (1 << 20) + 4095}) {
    for (const std::uint64_t distinct : {1, 1000, 3'000'000}) {
      CAPTURE(n, distinct);
      auto sorted = test::random_items<int>(n, distinct);
      std::sort(sorted.begin(), sorted.end());
      auto wanted = test::random_items<int>(n / 16, distinct, 2);
      wanted.insert(wanted.end(), {-1, sorted.front(), sorted.back(), sorted.back() + 1});
      std::vector<int> lower, upper, found;
      for (const int value : wanted) {
        const auto [low, high] = std::equal_range(sorted.begin(), sorted.end(), value);
        lower.push_back(static_cast<int>(low - sorted.begin()));
        upper.push_back(static_cast<int>(high - sorted.begin()));
        found.push_back(low != high ? 1 : 0);
      }

      const impel::device_vector<int> items = sorted, values = wanted;
      impel::device_vector<int> out(wanted.size());
      impel::lower_bound(items.begin(), items.end(), values.begin(), values.end(), out.begin());
      REQUIRE_ITEMS(out, lower);
      impel::upper_bound(items.begin(), items.end(), values.begin(), values.end(), out.begin());
      REQUIRE_ITEMS(out, upper);
      impel::binary_search(items.begin(), items.end(), values.begin(), values.end(), out.begin());
      REQUIRE_ITEMS(out, found);
    }
  }
}
