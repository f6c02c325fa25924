// The host compiler builds this file, so nothing in it may need a kernel.
#include <impel/device_vector.h>
#include <impel/host_vector.h>

#include <list>

#include "support/catch.h"

namespace {

/// No file that nvcc builds has this type, so none can lend its instances of the vector's members.
struct item {
  int value = 1;

  bool operator==(const item&) const = default;
};

/// Destroyed at exit, perhaps after CUDA has shut down.
impel::device_vector<item> global_items;

}  // namespace

TEST_CASE("a plain compiler can fill, edit, copy and compare a CUDA vector") {
  impel::device_vector<item> items(1000);
  items.resize(1777, item{2});
  items.insert(items.begin() + 1, {item{3}, item{4}});
  items.erase(items.begin());
  items[5] = item{5};

  std::vector<item> expected(1001);
  expected.resize(1778, item{2});
  expected[0] = {3}, expected[1] = {4}, expected[5] = {5};
  REQUIRE((impel::host_vector<item>(items) == expected));

  global_items = items;
  REQUIRE((global_items == items));

  const std::list<int> numbers{1, 2};
  impel::device_vector<long> converted(numbers.begin(), numbers.end());
  converted.resize(3);
  REQUIRE((converted == std::vector<long>{1, 2, 0}));
}
