// impel::ranges on every backend: projections, views, bounded outputs and stored results.
// tests/host/ranges.cpp compares each algorithm with the standard's.
#include <impel/iterator/zip_iterator.h>
#include <impel/ranges.h>
#include <impel/remove.h>

#include <span>

#include "support/testing.h"

namespace {

namespace ranges = impel::ranges;

struct particle {
  int cell, id;
  bool operator==(const particle&) const = default;
};

struct is_odd {
  IMPEL_HOST_DEVICE bool operator()(int x) const { return x % 2 != 0; }
};

std::vector<particle> particles_in_cells(std::ptrdiff_t n, std::uint64_t seed = 1) {
  std::vector<particle> particles;
  for (const int cell : test::random_items<int>(n, 100, seed)) {
    particles.push_back({cell, static_cast<int>(particles.size())});
  }
  return particles;
}

}  // namespace

IMPEL_TEST("ranges: a data member is a projection") {
  for (const auto n : test::lengths()) {
    CAPTURE(n);
    auto expected = particles_in_cells(n);
    auto particles = test::upload<TestType>(expected);
    CHECK(ranges::count(particles, 7, &particle::cell) == std::ranges::count(expected, 7, &particle::cell));
    CHECK(ranges::find_last(particles, 7, &particle::cell).size() ==
          (std::ranges::count(expected, 7, &particle::cell) == 0
               ? 0U
               : std::ranges::find(expected.rbegin(), expected.rend(), 7, &particle::cell) - expected.rbegin() +
                     std::size_t{1}));

    CHECK(ranges::sort(test::policy<TestType>, particles, {}, &particle::cell) == particles.end());
    std::ranges::sort(expected, {}, &particle::cell);
    CHECK(std::ranges::equal(test::download(particles), expected, {}, &particle::cell, &particle::cell));
  }
}

IMPEL_TEST("ranges: spans, iota and reversed views run on every backend") {
  const auto policy = test::policy<TestType>;
  test::vector<TestType, int> items(1000);
  const std::span<int> span(impel::raw_pointer_cast(items.data()), items.size());

  const auto copied = ranges::copy(policy, std::views::iota(5), span);
  CHECK((*copied.in == 1005 && copied.out == span.end()));
  CHECK(ranges::reduce(policy, span.first(3)) == 18);
  CHECK(ranges::reduce(policy, std::views::iota(0, 100)) == 4950);
  CHECK(ranges::reduce(items | std::views::drop(1) | std::views::take(2)) == 13);
  CHECK(ranges::find(items | std::views::reverse, 1000).base() == items.end() - 4);

  ranges::sort(policy, span, std::ranges::greater{});
  CHECK(items[0] == 1004);
  ranges::copy(std::views::iota(0, 1000), items);
  CHECK(items[999] == 999);

  const auto hundred = std::views::iota(0, 100);
  CHECK(impel::reduce(policy, hundred.begin(), hundred.end()) == 4950);
}

IMPEL_TEST("ranges: copy crosses between the host and a backend") {
  const std::vector<int> original{1, 2, 3};
  test::vector<TestType, int> items(3);
  std::vector<int> back(2);
  CHECK(ranges::copy(original, items).out == items.end());
  CHECK(ranges::copy(items, back).in == items.begin() + 2);
  CHECK(back == std::vector{1, 2});
}

IMPEL_TEST("ranges: copy_if stops at the first item that has no room") {
  for (const auto n : test::lengths()) {
    const auto items = test::random_items<int>(n);
    const auto in = test::upload<TestType>(items);
    const auto selected = std::ranges::count_if(items, is_odd{});
    for (const auto room : {std::ptrdiff_t{0}, selected / 2, selected, n}) {
      CAPTURE(n, room);
      std::vector<int> expected;
      std::ptrdiff_t stop = 0;
      for (; stop < n && (items[stop] % 2 == 0 || std::ssize(expected) < room); ++stop) {
        if (items[stop] % 2 != 0) expected.push_back(items[stop]);
      }

      test::vector<TestType, int> out(room + 1, -1);
      const auto result = ranges::copy_if(in.begin(), in.end(), out.begin(), out.end() - 1, is_odd{});
      CHECK(result.in - in.begin() == stop);
      REQUIRE_ITEMS(out.begin(), result.out, expected);
      CHECK(out[room] == -1);
    }
  }
}

IMPEL_TEST("ranges: a projected set operation can go on from where its output was full") {
  auto a = particles_in_cells(3000), b = particles_in_cells(2000, 2);
  std::ranges::sort(a, {}, &particle::cell);
  std::ranges::sort(b, {}, &particle::cell);
  std::vector<particle> expected;
  std::ranges::set_union(a, b, std::back_inserter(expected), {}, &particle::cell, &particle::cell);

  const auto first = test::upload<TestType>(a), second = test::upload<TestType>(b);
  test::vector<TestType, particle> out(expected.size());
  auto from_first = first.begin(), from_second = second.begin();
  for (auto to = out.begin(); to != out.end();) {
    const auto full = to + std::min<std::ptrdiff_t>(701, out.end() - to);
    const auto stopped = ranges::set_union(from_first, first.end(), from_second, second.end(), to, full, {},
                                           &particle::cell, &particle::cell);
    REQUIRE(stopped.out == full);
    from_first = stopped.in1;
    from_second = stopped.in2;
    to = stopped.out;
  }
  REQUIRE_ITEMS(out, expected);
}

IMPEL_TEST("ranges: minmax gives the first least item and the last greatest") {
  const auto particles = test::upload<TestType>(std::vector<particle>{{1, 0}, {9, 1}, {1, 2}, {9, 3}});
  const auto [least, greatest] = ranges::minmax(particles, {}, &particle::cell);
  CHECK((least.id == 0 && greatest.id == 3));

  test::vector<TestType, particle> stored(2);
  ranges::minmax(test::policy<TestType>.into(stored.data()), particles, {}, &particle::cell);
  REQUIRE_ITEMS(stored, std::vector<particle>{{1, 0}, {9, 3}});

  CHECK_THROWS_AS(ranges::minmax(particles.end(), particles.end(), {}, &particle::cell), std::invalid_argument);
}

IMPEL_TEST("ranges: the value to replace or remove may be one of the items") {
  auto items = test::upload<TestType>(std::vector{1, 2, 1, 3, 2, 1});
  ranges::replace(items, items[0], 9);
  REQUIRE_ITEMS(items, std::vector{9, 2, 9, 3, 2, 9});
  items.erase(ranges::remove(items, items[0]).begin(), items.end());
  REQUIRE_ITEMS(items, std::vector{2, 3, 2});
}

IMPEL_TEST("ranges: the value to remove may be one of a zip's items, as it may outside ranges") {
  auto keys = test::upload<TestType>(std::vector{1, 2, 1, 1, 2, 3});
  auto values = test::upload<TestType>(std::vector{5, 6, 5, 7, 6, 8});
  const auto first = impel::make_zip_iterator(keys.begin(), values.begin());
  REQUIRE(ranges::remove(first, first + 6, *first).begin() == first + 4);
  REQUIRE(impel::remove(first, first + 4, *first) == first + 2);
  values.resize(2);
  REQUIRE_ITEMS(values, std::vector{7, 8});
}

IMPEL_TEST("ranges: values and positions can be stored") {
  const auto items = test::upload<TestType>(std::vector{2, 4, 5, 7, 8});
  test::vector<TestType, int> out(5);
  test::vector<TestType, std::ptrdiff_t> results(4, -1);
  const auto into = [&](int slot) { return test::policy<TestType>.into(results.data() + slot); };

  ranges::reduce(into(0), items);
  ranges::find_if(into(1), items, is_odd{});
  ranges::copy_if(into(2), items, out.begin(), is_odd{});
  ranges::contains_subrange(into(3), items, items | std::views::drop(2));
  REQUIRE_ITEMS(results, std::vector<std::ptrdiff_t>{26, 2, 2, 1});
}

IMPEL_TEST("ranges: a transformed scan has ended when it returns") {
  const auto n = test::lengths().back();
  const test::vector<TestType, int> ones(n, 1);
  test::vector<TestType, int> out(n);
  ranges::transform_inclusive_scan(ones, out, impel::plus<>{}, impel::negate<>{});
#ifdef __CUDACC__
  CHECK(cudaStreamQuery(cudaStreamLegacy) == cudaSuccess);
#endif
  CHECK(out.back() == -n);
}
