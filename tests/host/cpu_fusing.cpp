// A scan's bits do not depend on its threads, even if the compiler fuses the operator's products with its sums.
// This file is built with optimization, without which nothing fuses.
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

TEMPLATE_TEST_CASE("a scan by an operator that fuses has the same bits on any threads", "", float, double) {
  using item = rotation<TestType>;
  const auto compose = [](item a, item b) {
    return item{a.cosine * b.cosine - a.sine * b.sine, a.cosine * b.sine + a.sine * b.cosine};
  };
  std::vector<item> items(400'000);
  TestType angle = 0;
  for (item& each : items) ++angle, each = {std::cos(angle), std::sin(angle)};
  const auto scans = [&] {
    std::vector<item> sums(2 * items.size());
    const auto rest = impel::inclusive_scan(test::on_crew, items.begin(), items.end(), sums.begin(), compose);
    impel::transform_inclusive_scan(test::on_crew, items.begin(), items.end(), rest, [](item x) { return x; }, compose);
    return sums;
  };
  std::vector<item> alone;
  test::with_crew({test::runtime::threads, 1}, [&] { alone = scans(); });
  test::for_crews({2}, [&] { REQUIRE((scans() == alone)); });
}
