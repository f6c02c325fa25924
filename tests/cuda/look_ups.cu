// Calls whose functors or iterators fetch items from a table, for which kernels leave room in the L1 cache.
#include <impel/copy.h>
#include <impel/device_vector.h>
#include <impel/iterator/permutation_iterator.h>
#include <impel/iterator/transform_iterator.h>
#include <impel/scan.h>

#include <algorithm>
#include <numeric>

#include "support/gpu.h"
#include "support/testing.h"

namespace {

struct in_table {
  double unused;
  const int* table;

  __host__ __device__ int operator()(int place) const { return table[place]; }
};

struct above {
  std::int64_t limit;

  __host__ __device__ bool operator()(int x) const { return x > limit; }
};

bool has_look_ups(const auto& it) {
  impel::call_options options;
  impel::detail::lowering<impel::space::device>{&options}.along(it);
  return options.has_look_ups;
}

}  // namespace

TEST_CASE("a functor that holds a device address is noticed, and one that holds a number is not") {
  const impel::device_vector<int> items(4);
  const auto through = [&](auto functor) { return impel::make_transform_iterator(items.begin(), functor); };
  REQUIRE(has_look_ups(through(in_table{0.5, items.data().get()})));
  REQUIRE(has_look_ups(impel::make_permutation_iterator(items.begin(), items.begin())));
  REQUIRE(!has_look_ups(items.begin()));
  REQUIRE(!has_look_ups(through(in_table{0.5, nullptr})));
  for (const std::int64_t limit : {-1L, 7L, 1'800'000'000'000L}) REQUIRE(!has_look_ups(through(above{limit})));
}

TEST_CASE("selections and scans with look-ups are right, in a graph too") {
  const std::ptrdiff_t longest = test::lengths(false).back();
  const std::ptrdiff_t n = longest > 50'000 ? 40 * longest : longest;  // More tiles than can run at once.
  const auto table = test::random_items<int>(1000, 2), places = test::random_items<int>(n, 1000);
  std::vector<int> kept, sums(n);
  std::ranges::copy_if(places, std::back_inserter(kept), in_table{0, table.data()});
  kept.resize(n);
  std::transform_inclusive_scan(places.begin(), places.end(), sums.begin(), std::plus<>{}, in_table{0, table.data()});

  const impel::device_vector<int> on_device = table, in = places;
  impel::device_vector<int> selected(n), scanned(n), count(1);
  const test::stream stream;
  const auto enqueue = [&] {
    const auto queue = impel::cuda::par_nosync.on(stream.get());
    impel::copy_if(queue.into(count.data()), in.begin(), in.end(), selected.begin(),
                   in_table{0, on_device.data().get()});
    const auto found = impel::make_permutation_iterator(on_device.begin(), in.begin());
    impel::inclusive_scan(queue, found, found + n, scanned.begin());
  };
  if (GENERATE(false, true)) {
    test::graph(stream, enqueue).replay();
  } else {
    enqueue();
  }
  stream.wait();
  REQUIRE_ITEMS(selected, kept);
  REQUIRE_ITEMS(scanned, sums);
}
