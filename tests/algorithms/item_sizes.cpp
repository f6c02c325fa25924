// Every step on items whose size is no power of two, at addresses that are not aligned, and on a deferred length of
// zero.
#include <impel/copy.h>
#include <impel/find.h>
#include <impel/gather.h>
#include <impel/merge.h>
#include <impel/partition.h>
#include <impel/reduce.h>
#include <impel/scan.h>
#include <impel/set_operations.h>
#include <impel/sort.h>
#include <impel/unique.h>

#include <algorithm>
#include <numeric>

#include "support/testing.h"

namespace {

/// Its first byte is its key. All bytes count for `==`.
template <int Size>
struct record {
  unsigned char byte[Size];

  friend bool operator==(const record&, const record&) = default;
};

struct has_odd_key {
  template <class T>
  IMPEL_HOST_DEVICE bool operator()(const T& item) const {
    return item.byte[0] % 2 == 1;
  }
};

struct same_key {
  template <class T>
  IMPEL_HOST_DEVICE bool operator()(const T& a, const T& b) const {
    return a.byte[0] == b.byte[0];
  }
};

struct by_key {
  template <class T>
  IMPEL_HOST_DEVICE bool operator()(const T& a, const T& b) const {
    return a.byte[0] < b.byte[0];
  }
};

/// Adds the bytes but keeps the left key, which shows any change of order.
struct add_bytes {
  template <class T>
  IMPEL_HOST_DEVICE T operator()(T left, const T& right) const {
    for (std::size_t i = 1; i < sizeof(T); ++i) left.byte[i] += right.byte[i];
    return left;
  }
};

template <class T>
std::vector<T> random_records(std::ptrdiff_t n) {
  std::vector<T> items(n);
  std::uint64_t position = 0;
  for (T& item : items) {
    for (unsigned char& byte : item.byte) byte = static_cast<unsigned char>(test::random_bits(1, position++));
    item.byte[0] %= 5;
  }
  return items;
}

/// Calls `body(items)` with seeded records of each size and number.
void for_records(auto body) {
  test::for_types<record<3>, record<6>, record<12>, record<400>>([&]<class T>() {
    for (const auto n : test::lengths(false)) {
      if (n * sizeof(T) > 2'000'000) continue;
      CAPTURE(sizeof(T), n);
      body(random_records<T>(n));
    }
  });
}

/// Items in the backend's memory, which start `skipped` places after an aligned address.
template <class Backend, class T>
class unaligned {
 public:
  unaligned(const std::vector<T>& items, std::ptrdiff_t skipped) : room_(items.size() + skipped), skipped_(skipped) {
    impel::copy(items.begin(), items.end(), begin());
  }

  auto begin() { return room_.begin() + skipped_; }
  auto end() { return room_.end(); }

 private:
  test::vector<Backend, T> room_;
  std::ptrdiff_t skipped_;
};

}  // namespace

IMPEL_TEST("gather takes items of any size") {
  test::for_types<record<12>, record<1>, record<2>, record<3>, record<6>, record<8>, record<16>>([&]<class T>() {
    const auto n = test::lengths().back();  // Enough for a GPU's threads to take several items each.
    const auto items = random_records<T>(n);
    const auto places = test::random_items<int>(n, n);
    std::vector<T> expected;
    expected.reserve(n);
    for (const int place : places) expected.push_back(items[place]);

    const auto map = test::upload<TestType>(places);
    for (const int skipped : {0, 1}) {
      CAPTURE(sizeof(T), skipped);
      unaligned<TestType, T> in(items, skipped), out(items, skipped);
      REQUIRE_ITEMS(out.begin(), impel::gather(map.begin(), map.end(), in.begin(), out.begin()), expected);
    }
  });
}

IMPEL_TEST("selections take items of odd sizes") {
  for_records([]<class T>(std::vector<T> items) {
    unaligned<TestType, T> in(items, 1), out(items, 3);
    std::vector<T> expected;
    std::copy_if(items.begin(), items.end(), std::back_inserter(expected), has_odd_key{});
    REQUIRE_ITEMS(out.begin(), impel::copy_if(in.begin(), in.end(), out.begin(), has_odd_key{}), expected);

    expected = items;
    expected.erase(std::unique(expected.begin(), expected.end(), same_key{}), expected.end());
    impel::copy(items.begin(), items.end(), out.begin());
    REQUIRE_ITEMS(out.begin(), impel::unique(out.begin(), out.end(), same_key{}), expected);

    std::stable_partition(items.begin(), items.end(), has_odd_key{});
    impel::stable_partition(in.begin(), in.end(), has_odd_key{});
    REQUIRE_ITEMS(in.begin(), in.end(), items);
  });
}

IMPEL_TEST("reductions and scans take items of odd sizes") {
  for_records([]<class T>(const std::vector<T>& items) {
    unaligned<TestType, T> in(items, 1), out(items, 3), keys_out(items, 2);
    const T init{{7, 8, 9}};
    REQUIRE((impel::reduce(in.begin(), in.end(), init, add_bytes{}) ==
             std::accumulate(items.begin(), items.end(), init, add_bytes{})));

    std::vector<T> expected(items.size());
    std::partial_sum(items.begin(), items.end(), expected.begin(), add_bytes{});
    REQUIRE_ITEMS(out.begin(), impel::inclusive_scan(in.begin(), in.end(), out.begin(), add_bytes{}), expected);

    expected.clear();
    for (const T& item : items) {
      if (expected.empty() || !same_key{}(expected.back(), item)) {
        expected.push_back(item);
      } else {
        expected.back() = add_bytes{}(expected.back(), item);
      }
    }
    const auto ends =
        impel::reduce_by_key(in.begin(), in.end(), in.begin(), keys_out.begin(), out.begin(), same_key{}, add_bytes{});
    REQUIRE_ITEMS(out.begin(), ends.second, expected);
  });
}

IMPEL_TEST("sorts, merges and set operations take items of odd sizes") {
  for_records([]<class T>(std::vector<T> items) {
    unaligned<TestType, T> in(items, 1), out(items, 3);
    const auto third = std::ssize(items) / 3;
    const auto middle = items.begin() + third;
    std::stable_sort(items.begin(), middle, by_key{});
    std::stable_sort(middle, items.end(), by_key{});
    const auto in_middle = in.begin() + third;
    impel::sort(in.begin(), in_middle, by_key{});
    impel::sort(in_middle, in.end(), by_key{});
    REQUIRE_ITEMS(in.begin(), in.end(), items);

    std::vector<T> expected;
    std::merge(items.begin(), middle, middle, items.end(), std::back_inserter(expected), by_key{});
    REQUIRE_ITEMS(out.begin(), impel::merge(in.begin(), in_middle, in_middle, in.end(), out.begin(), by_key{}),
                  expected);

    expected.clear();
    std::set_union(items.begin(), middle, middle, items.end(), std::back_inserter(expected), by_key{});
    REQUIRE_ITEMS(out.begin(), impel::set_union(in.begin(), in_middle, in_middle, in.end(), out.begin(), by_key{}),
                  expected);
  });
}

IMPEL_TEST("a deferred length of zero leaves a long range alone") {
  const auto items = test::random_items<int>(test::lengths(false).back());
  auto in = test::upload<TestType>(items), out = in;
  const test::vector<TestType, int> none(1, 0);
  test::vector<TestType, std::ptrdiff_t> results(5, -1);
  const auto into = [&](int slot) { return test::policy<TestType>.into(results.data() + slot); };
  const auto end = impel::deferred_end(in.begin(), none.begin(), std::ssize(items));

  // Twice, since a launch with nothing to do must still leave its counters ready for the next.
  for (int round = 0; round < 2; ++round) {
    impel::sort(in.begin(), end);
    impel::inclusive_scan(in.begin(), end, out.begin());
    impel::reduce(into(0), in.begin(), end, 5);
    impel::find(into(1), in.begin(), end, 1);
    impel::unique(into(2), in.begin(), end);
    impel::reduce_by_key(into(3), in.begin(), end, in.begin(), out.begin(), out.begin());
    REQUIRE_ITEMS(results, std::vector<std::ptrdiff_t>{5, 0, 0, 0, 0});
    REQUIRE_ITEMS(in, items);
    REQUIRE_ITEMS(out, items);
  }
}
