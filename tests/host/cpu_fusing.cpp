// A sum's bits do not depend on its threads, even if the compiler fuses the operator's products with its sums.
// This file is built with optimization, without which nothing fuses.
#include <impel/reduce.h>
#include <impel/scan.h>
#include <impel/transform_scan.h>

#include <cmath>

#include "host/crews.h"

namespace {

template <class T>
struct rotation {
  T cosine, sine;

  bool operator==(const rotation&) const = default;
};

}  // namespace

TEMPLATE_TEST_CASE("sums by an operator that fuses have the same bits on any threads", "", float, double) {
  using item = rotation<TestType>;
  const auto compose = [](item a, item b) {
    return item{a.cosine * b.cosine - a.sine * b.sine, a.cosine * b.sine + a.sine * b.cosine};
  };
  std::vector<item> items(400'000);
  TestType angle = 0;
  for (item& each : items) ++angle, each = {std::cos(angle), std::sin(angle)};
  const auto all_sums = [&] {
    std::vector<item> sums(2 * items.size());
    const auto rest = impel::inclusive_scan(test::on_crew, items.begin(), items.end(), sums.begin(), compose);
    impel::transform_inclusive_scan(test::on_crew, items.begin(), items.end(), rest, [](item x) { return x; }, compose);
    sums.push_back(impel::reduce(test::on_crew, items.begin(), items.end(), item{1, 0}, compose));
    std::vector<int> keys(items.size()), heads(items.size());
    for (std::size_t i = 0; i < keys.size(); ++i) keys[i] = static_cast<int>(i / 30'011);
    std::vector<item> by_key(items.size());
    impel::inclusive_scan_by_key(test::on_crew, keys.begin(), keys.end(), items.begin(), by_key.begin(),
                                 std::equal_to<>{}, compose);
    sums.insert(sums.end(), by_key.begin(), by_key.end());
    const auto ends = impel::reduce_by_key(test::on_crew, keys.begin(), keys.end(), items.begin(), heads.begin(),
                                           by_key.begin(), std::equal_to<>{}, compose);
    sums.insert(sums.end(), by_key.begin(), ends.second);
    return sums;
  };
  std::vector<item> alone;
  test::with_crew({test::runtime::threads, 1}, [&] { alone = all_sums(); });
  test::for_crews({2}, [&] { REQUIRE((all_sums() == alone)); });
}
