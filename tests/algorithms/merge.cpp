#include <impel/binary_search.h>
#include <impel/iterator/counting_iterator.h>
#include <impel/merge.h>
#include <impel/set_operations.h>

#include "ordering_items.h"

using namespace test::ordering;

namespace {

/// Calls `check(policy, a, b)` on pairs of ranges that are sorted by key: even, lopsided and with one empty.
template <class Backend>
void for_sorted_pairs(auto check) {
  for (const auto n : test::lengths()) {
    for (const std::uint64_t keys : {std::uint64_t{1}, std::uint64_t{5}, std::uint64_t(n % 1'000'000 + 1)}) {
      for (const auto in_a : offsets{n / 2, keys == 5 ? n - n / 50 : n / 50, keys == 1 ? 0 : n}) {
        CAPTURE(n, keys, in_a);
        check(policy_for<Backend>(in_a, keys), sorted(tagged_items(in_a, keys, 1), key_less{}),
              sorted(tagged_items(n - in_a, keys, 2), key_less{}));
      }
    }
  }
}

/// Checks an algorithm of two sorted ranges, and its form by key, against the standard's.
template <class Backend>
void check_combination(auto standard, auto plain, auto by_key) {
  for_sorted_pairs<Backend>([&](auto policy, const ints& a, const ints& b) {
    ints expected;
    standard(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(expected), key_less{});
    const ints room(expected.size());
    fenced<Backend> first(a), second(b), first_values(complements(a)), second_values(complements(b));
    fenced<Backend> out(room), keys_out(room), values_out(room);
    REQUIRE(plain(policy, first.begin(), first.end(), second.begin(), second.end(), out.begin(), key_less{}) ==
            out.end());
    REQUIRE_SAME(out.items(), expected);

    const auto ends = by_key(policy, first.begin(), first.end(), second.begin(), second.end(), first_values.begin(),
                             second_values.begin(), keys_out.begin(), values_out.begin(), key_less{});
    REQUIRE(ends.first == keys_out.end());
    REQUIRE(ends.second == values_out.end());
    REQUIRE_SAME(keys_out.items(), expected);
    REQUIRE_SAME(values_out.items(), complements(expected));
  });
}

#define AS_LAMBDA(algorithm) [](auto... arguments) { return algorithm(arguments...); }

}  // namespace

IMPEL_TEST("merge puts equal items of the first range first") {
  check_combination<TestType>(AS_LAMBDA(std::merge), AS_LAMBDA(impel::merge), AS_LAMBDA(impel::merge_by_key));
}

IMPEL_TEST("set_union matches equal items one to one") {
  check_combination<TestType>(AS_LAMBDA(std::set_union), AS_LAMBDA(impel::set_union),
                              AS_LAMBDA(impel::set_union_by_key));
}

IMPEL_TEST("set_intersection matches equal items one to one") {
  const auto by_key = [](auto policy, auto a, auto a_end, auto b, auto b_end, auto a_values, auto /*b_values*/,
                         auto... rest) {
    return impel::set_intersection_by_key(policy, a, a_end, b, b_end, a_values, rest...);
  };
  check_combination<TestType>(AS_LAMBDA(std::set_intersection), AS_LAMBDA(impel::set_intersection), by_key);
}

IMPEL_TEST("set_difference matches equal items one to one") {
  check_combination<TestType>(AS_LAMBDA(std::set_difference), AS_LAMBDA(impel::set_difference),
                              AS_LAMBDA(impel::set_difference_by_key));
}

IMPEL_TEST("set_symmetric_difference matches equal items one to one") {
  check_combination<TestType>(AS_LAMBDA(std::set_symmetric_difference), AS_LAMBDA(impel::set_symmetric_difference),
                              AS_LAMBDA(impel::set_symmetric_difference_by_key));
}

IMPEL_TEST("merges and set operations need no policy and no comparator") {
  fenced<TestType> a({1, 2, 2, 4}), b({2, 3}), out{ints(6)}, values{ints(6)};
  const auto plain = [&](auto algorithm) {
    return out.up_to(algorithm(a.begin(), a.end(), b.begin(), b.end(), out.begin()));
  };
  REQUIRE(plain(AS_LAMBDA(impel::merge)) == ints{1, 2, 2, 2, 3, 4});
  REQUIRE(plain(AS_LAMBDA(impel::set_union)) == ints{1, 2, 2, 3, 4});
  if constexpr (test::full_tier) {
    REQUIRE(plain(AS_LAMBDA(impel::set_intersection)) == ints{2});
    REQUIRE(plain(AS_LAMBDA(impel::set_difference)) == ints{1, 2, 4});
    REQUIRE(plain(AS_LAMBDA(impel::set_symmetric_difference)) == ints{1, 2, 3, 4});

    const auto keyed = [&](auto algorithm, auto... inputs) {
      return values.up_to(
          algorithm(a.begin(), a.end(), b.begin(), b.end(), inputs..., out.begin(), values.begin()).second);
    };
    const impel::counting_iterator<int> tens(10), twenties(20);
    REQUIRE(keyed(AS_LAMBDA(impel::merge_by_key), tens, twenties) == ints{10, 11, 12, 20, 21, 13});
    REQUIRE(keyed(AS_LAMBDA(impel::set_union_by_key), tens, twenties) == ints{10, 11, 12, 21, 13});
    REQUIRE(keyed(AS_LAMBDA(impel::set_intersection_by_key), tens) == ints{11});
    REQUIRE(keyed(AS_LAMBDA(impel::set_difference_by_key), tens, twenties) == ints{10, 12, 13});
    REQUIRE(keyed(AS_LAMBDA(impel::set_symmetric_difference_by_key), tens, twenties) == ints{10, 12, 21, 13});
  }
}

IMPEL_TEST("inplace_merge keeps equal items in order") {
  for_sorted_pairs<TestType>([](auto policy, ints a, const ints& b) {
    const auto middle = std::ssize(a);
    a.insert(a.end(), b.begin(), b.end());
    fenced<TestType> items(a);
    impel::inplace_merge(policy, items.begin(), items.begin() + middle, items.end(), key_less{});
    std::inplace_merge(a.begin(), a.begin() + middle, a.end(), key_less{});
    REQUIRE_SAME(items.items(), a);
  });
  fenced<TestType> items({1, 3, 2});
  impel::inplace_merge(items.begin(), items.begin() + 2, items.end());
  REQUIRE(items.items() == ints{1, 2, 3});
}

IMPEL_TEST("includes counts equal items") {
  for_sorted_pairs<TestType>([](auto policy, const ints& a, const ints& b) {
    ints both;
    std::set_union(a.begin(), a.end(), b.begin(), b.end(), std::back_inserter(both), key_less{});
    fenced<TestType> first(a), second(b), all(both);
    REQUIRE(impel::includes(policy, first.begin(), first.end(), second.begin(), second.end(), key_less{}) ==
            std::includes(a.begin(), a.end(), b.begin(), b.end(), key_less{}));
    REQUIRE(impel::includes(all.begin(), all.end(), second.begin(), second.end(), key_less{}));
    if (!both.empty()) REQUIRE(!impel::includes(all.begin(), all.end() - 1, all.begin(), all.end(), key_less{}));
  });
}

IMPEL_TEST("a binary search finds the bounds of a run") {
  for (const auto n : test::lengths()) {
    const ints input = sorted(tagged_items(n, n / 3 % 1'000'000 + 1), key_less{});
    fenced<TestType> items(input);
    for (const auto key : offsets{-1, 0, 1, n / 7, n / 7 + 1, n / 3, 2'000'000}) {
      CAPTURE(n, key);
      const int value = static_cast<int>(key * tags);
      const auto [low, high] = std::equal_range(input.begin(), input.end(), value, key_less{});
      const auto first = items.begin() + (low - input.begin()), last = items.begin() + (high - input.begin());
      REQUIRE(impel::lower_bound(items.begin(), items.end(), value) == first);
      REQUIRE(impel::upper_bound(test::policy<TestType>, items.begin(), items.end(), value, key_less{}) == last);
      REQUIRE(impel::binary_search(items.begin(), items.end(), value, key_less{}) == (low != high));
      const auto run = impel::equal_range(items.begin(), items.end(), value, key_less{});
      REQUIRE(run.first == first);
      REQUIRE(run.second == last);
    }
  }
}

IMPEL_TEST("a binary search goes past 2^32 items, and takes its value from any memory") {
  constexpr long long n = (1LL << 40) + 5;
  const impel::counting_iterator<long long> all(0);
  test::vector<TestType, long long> wanted(1, n - 2);
  REQUIRE(impel::upper_bound(test::policy<TestType>, all, all + n, wanted[0]) - all == n - 1);
}

IMPEL_TEST("binary searches answer many values at once") {
  for_sorted_pairs<TestType>([](auto policy, const ints& input, ints wanted) {
    std::reverse(wanted.begin(), wanted.end());
    ints lower, upper, found;
    for (const int value : wanted) {
      const auto [low, high] = std::equal_range(input.begin(), input.end(), value, key_less{});
      lower.push_back(static_cast<int>(low - input.begin()));
      upper.push_back(static_cast<int>(high - input.begin()));
      found.push_back(low != high);
    }
    fenced<TestType> items(input), values(wanted), out(wanted);
    const auto search = [&](auto algorithm) {
      return out.up_to(
          algorithm(policy, items.begin(), items.end(), values.begin(), values.end(), out.begin(), key_less{}));
    };
    REQUIRE_SAME(search(AS_LAMBDA(impel::lower_bound)), lower);
    REQUIRE_SAME(search(AS_LAMBDA(impel::upper_bound)), upper);
    REQUIRE_SAME(search(AS_LAMBDA(impel::binary_search)), found);
  });
  fenced<TestType> items({2, 4, 4}), values({4, 1, 5}), out{ints(3)};
  REQUIRE(out.up_to(impel::lower_bound(items.begin(), items.end(), values.begin(), values.end(), out.begin())) ==
          ints{1, 0, 3});
}

IMPEL_TEST("set operations and binary searches store their results") {
  fenced<TestType> a({1, 2, 2, 4}), b({2, 3}), out{ints(6)};
  test::vector<TestType, std::ptrdiff_t> results(4, -1);
  const auto into = [&](int place) { return test::policy<TestType>.into(results.data() + place); };
  impel::set_union(into(0), a.begin(), a.end(), b.begin(), b.end(), out.begin());
  impel::equal_range(into(1), a.begin(), a.end(), 2);
  impel::includes(into(3), a.begin(), a.end(), b.begin(), b.begin() + 1);
  REQUIRE_ITEMS(results, (offsets{5, 1, 3, 1}));
}
