#include <impel/functional.h>
#include <impel/iterator/counting_iterator.h>
#include <impel/partition.h>
#include <impel/remove.h>
#include <impel/unique.h>

#include "ordering_items.h"

using namespace test::ordering;

namespace {

/// Calls `check(policy, items)` on ranges whose keys are all even, all odd, in long runs or random.
template <class Backend>
void for_inputs(auto check) {
  for (const auto n : test::lengths()) {
    ints odd = tagged_items(n, 1);
    for (int& item : odd) item += tags;
    std::uint64_t kind = 0;
    for (const ints& input : {tagged_items(n, 1), odd, sorted(tagged_items(n, 9), key_less{}), tagged_items(n, 3)}) {
      ++kind;
      CAPTURE(n, kind);
      check(policy_for<Backend>(n, kind), input);
    }
  }
}

ints with_keys(ints items, bool odd) {
  std::erase_if(items, [=](int item) { return (key_is_odd{}(item) != 0) != odd; });
  return items;
}

ints joined(ints front, const ints& back) {
  front.insert(front.end(), back.begin(), back.end());
  return front;
}

template <class Equal>
ints run_heads(ints items, Equal equal) {
  items.erase(std::unique(items.begin(), items.end(), equal), items.end());
  return items;
}

}  // namespace

IMPEL_TEST("remove_if keeps the other items in order") {
  for_inputs<TestType>([](auto policy, const ints& input) {
    const ints even = with_keys(input, false), room(even.size());
    fenced<TestType> items(input), values(complements(input)), out(room), values_out(room);
    REQUIRE(impel::remove_copy_if(policy, items.begin(), items.end(), out.begin(), key_is_odd{}) == out.end());
    REQUIRE_SAME(out.items(), even);
    REQUIRE(impel::remove_copy_if(values.begin(), values.end(), items.begin(), values_out.begin(), key_is_odd{}) ==
            values_out.end());
    REQUIRE_SAME(values_out.items(), complements(even));
    REQUIRE_SAME(values.up_to(impel::remove_if(values.begin(), values.end(), items.begin(), key_is_odd{})),
                 complements(even));
    REQUIRE_SAME(items.up_to(impel::remove_if(policy, items.begin(), items.end(), key_is_odd{})), even);
  });
}

IMPEL_TEST("remove drops a value, even one that refers into the range") {
  for (const auto n : test::lengths()) {
    CAPTURE(n);
    ints expected = test::random_items<int>(n + 1, 3);
    fenced<TestType> items(expected), out(expected);
    const int value = expected.front();
    std::erase(expected, value);
    REQUIRE_SAME(out.up_to(impel::remove_copy(items.begin(), items.end(), out.begin(), value)), expected);
    REQUIRE_SAME(items.up_to(impel::remove(items.begin(), items.end(), *items.begin())), expected);
  }
}

IMPEL_TEST("unique keeps the first item of each run") {
  for_inputs<TestType>([](auto policy, const ints& input) {
    const ints heads = run_heads(input, key_equal{}), room(heads.size());
    fenced<TestType> items(input), keys(input), values(complements(input)), out(room), keys_out(room), values_out(room);
    REQUIRE(impel::unique_count(policy, items.begin(), items.end(), key_equal{}) == std::ssize(heads));
    REQUIRE(impel::unique_copy(policy, items.begin(), items.end(), out.begin(), key_equal{}) == out.end());
    REQUIRE_SAME(out.items(), heads);
    REQUIRE_SAME(items.up_to(impel::unique(policy, items.begin(), items.end(), key_equal{})), heads);

    const auto copied = impel::unique_by_key_copy(keys.begin(), keys.end(), values.begin(), keys_out.begin(),
                                                  values_out.begin(), key_equal{});
    REQUIRE_SAME(keys_out.up_to(copied.first), heads);
    REQUIRE_SAME(values_out.up_to(copied.second), complements(heads));
    const auto kept = impel::unique_by_key(keys.begin(), keys.end(), values.begin(), key_equal{});
    REQUIRE_SAME(keys.up_to(kept.first), heads);
    REQUIRE_SAME(values.up_to(kept.second), complements(heads));
  });
}

IMPEL_TEST("unique compares with == by default") {
  fenced<TestType> keys({1, 1, 2, 1, 1}), values(numbers(5)), out{ints(5)}, values_out{ints(5)};
  if constexpr (test::full_tier) {
    REQUIRE(impel::unique_count(keys.begin(), keys.end()) == 3);
    REQUIRE(out.up_to(impel::unique_copy(keys.begin(), keys.end(), out.begin())) == ints{1, 2, 1});
    const auto ends =
        impel::unique_by_key_copy(keys.begin(), keys.end(), values.begin(), out.begin(), values_out.begin());
    REQUIRE(values_out.up_to(ends.second) == ints{0, 2, 3});
    REQUIRE(values.up_to(impel::unique_by_key(keys.begin(), keys.begin() + 3, values.begin()).second) == ints{0, 2});
    keys = fenced<TestType>({1, 1, 2, 1, 1});
  }
  REQUIRE(keys.up_to(impel::unique(keys.begin(), keys.end())) == ints{1, 2, 1});
}

IMPEL_TEST("unique_copy goes past 2^31 items") {
  if constexpr (test::full_tier) {
    constexpr long long n = (1LL << 31) + 1;
    const impel::counting_iterator<long long> numbers(0);
    test::vector<TestType, long long> out(3);
    const auto same_unless_late = impel::placeholders::_2 < n - 2;
    REQUIRE_ITEMS(out.begin(), impel::unique_copy(numbers, numbers + n, out.begin(), same_unless_late),
                  std::vector<long long>{0, n - 2, n - 1});
  }
}

IMPEL_TEST("remove_if and unique hand their lengths on without the host") {
  const ints input = tagged_items(23'041, 6), even = with_keys(input, false), heads = run_heads(even, key_equal{});
  fenced<TestType> items(input), values(complements(even));
  test::vector<TestType, std::ptrdiff_t> counts(5, 23'041);
  const auto into = [&](int place) { return test::policy<TestType>.into(counts.data() + place); };
  const auto end = [&](int place) { return impel::deferred_end(items.begin(), counts.data() + place, 23'041); };
  impel::remove_if(into(1), items.begin(), end(0), key_is_odd{});
  impel::unique_count(into(2), items.begin(), end(1), key_equal{});
  impel::unique_by_key(into(3), items.begin(), end(1), values.begin(), key_equal{});
  const auto runs = std::ssize(heads);
  REQUIRE_ITEMS(counts, (offsets{23'041, std::ssize(even), runs, runs, runs}));
  REQUIRE_SAME(items.up_to(items.begin() + runs), heads);
  REQUIRE_SAME(values.up_to(values.begin() + runs), complements(heads));
}

IMPEL_TEST("the stable partitions keep both groups in order") {
  for_inputs<TestType>([](auto policy, const ints& input) {
    const ints odd = with_keys(input, true), even = with_keys(input, false);
    fenced<TestType> items(input), values(complements(input)), passed{ints(odd.size())}, failed{ints(even.size())};
    const auto check_copies = [&](auto ends, const ints& expected) {
      REQUIRE(ends.first == passed.end());
      REQUIRE(ends.second == failed.end());
      REQUIRE_SAME(joined(passed.items(), failed.items()), expected);
    };
    const ints both = joined(odd, even);
    const key_is_odd pred;
    check_copies(impel::partition_copy(items.begin(), items.end(), passed.begin(), failed.begin(), pred), both);
    check_copies(
        impel::partition_copy(values.begin(), values.end(), items.begin(), passed.begin(), failed.begin(), pred),
        complements(both));
    check_copies(impel::stable_partition_copy(policy, items.begin(), items.end(), passed.begin(), failed.begin(), pred),
                 both);
    check_copies(
        impel::stable_partition_copy(values.begin(), values.end(), items.begin(), passed.begin(), failed.begin(), pred),
        complements(both));

    REQUIRE(impel::stable_partition(values.begin(), values.end(), items.begin(), pred) - values.begin() ==
            std::ssize(odd));
    REQUIRE_SAME(values.items(), complements(both));
    REQUIRE(impel::is_partitioned(items.begin(), items.end(), pred) ==
            std::is_partitioned(input.begin(), input.end(), pred));
    const auto boundary = impel::stable_partition(policy, items.begin(), items.end(), pred);
    REQUIRE_SAME(items.up_to(boundary), odd);
    REQUIRE_SAME(items.items(), both);
    REQUIRE(impel::is_partitioned(items.begin(), items.end(), pred));
    REQUIRE(impel::partition_point(items.begin(), items.end(), pred) == boundary);
  });
}

IMPEL_TEST("partition separates the items and loses none") {
  for_inputs<TestType>([](auto policy, const ints& input) {
    const ints odd = sorted(with_keys(input, true)), all = sorted(input);
    fenced<TestType> items(input), values(complements(input));
    const auto boundary = impel::partition(values.begin(), values.end(), items.begin(), key_is_odd{});
    REQUIRE_SAME(sorted(complements(values.up_to(boundary))), odd);
    REQUIRE_SAME(sorted(items.up_to(impel::partition(policy, items.begin(), items.end(), key_is_odd{}))), odd);
    REQUIRE_SAME(sorted(items.items()), all);
  });
}

IMPEL_TEST("the partitions store their results") {
  fenced<TestType> items({0, tags, 0, tags, tags}), passed{ints(3)}, failed{ints(2)};
  test::vector<TestType, std::ptrdiff_t> results(6, -1);
  const auto into = [&](int place) { return test::policy<TestType>.into(results.data() + place); };
  impel::partition_copy(into(0), items.begin(), items.end(), passed.begin(), failed.begin(), key_is_odd{});
  impel::partition(into(2), items.begin(), items.end() - 1, key_is_odd{});
  impel::stable_partition(into(3), items.begin(), items.end(), key_is_odd{});
  impel::partition_point(into(4), items.begin(), items.end(), key_is_odd{});
  impel::is_partitioned(into(5), items.begin(), items.end(), key_is_odd{});
  REQUIRE_ITEMS(results, (offsets{3, 2, 2, 3, 3, 1}));
}
