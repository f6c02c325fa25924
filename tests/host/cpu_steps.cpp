// The parallel host steps give the standard library's answers on any number of threads.
#include <impel/steps/reduce_by_key.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <chrono>
#include <cmath>
#include <limits>
#include <numeric>
#include <string>

#include "host/crews.h"

namespace {

namespace steps = impel::steps;
namespace detail = impel::detail;
using test::on_crew;
using length = std::ptrdiff_t;
using numbers = std::vector<std::uint32_t>;

constexpr std::initializer_list<int> all_sizes{1, 2, 3, 17, 128};
constexpr std::initializer_list<int> one_size{3};

/// One length that gives most of 128 threads nothing to do, and others around the edges of tiles.
void for_lengths_and_crews(auto prepare) {
  for (const length n : {0, 1, 2049, 10'000, 16'384, 16'385, 32'769, 70'001}) {
    CAPTURE(n);
    test::for_crews(n == 10'000 || n == 70'001 ? all_sizes : one_size, prepare(n));
  }
}

/// Composes maps `x -> ax + b`, packed into 32 bits. It is associative, does not commute, and zero is no identity.
struct compose {
  std::uint32_t operator()(std::uint32_t f, std::uint32_t g) const {
    const std::uint32_t fa = f >> 16 | 1, ga = g >> 16 | 1;
    return fa * ga << 16 | ((ga * f + g) & 0xffff);
  }
};

struct by_high_half {
  bool operator()(std::uint32_t a, std::uint32_t b) const { return a >> 16 < b >> 16; }
};

numbers random_numbers(length n, std::uint64_t seed = 1) {
  return test::random_items<std::uint32_t>(n, 1ULL << 32, seed);
}

/// Numbers with one of `distinct` high halves, whose low halves tell equal ones apart.
numbers tagged_keys(length n, std::uint32_t distinct, std::uint64_t seed) {
  numbers items = random_numbers(n, seed);
  for (auto& item : items) item = (item >> 16) % distinct << 16 | (item & 0xffff);
  return items;
}

numbers sorted_keys(length n, std::uint32_t distinct, std::uint64_t seed) {
  numbers items = tagged_keys(n, distinct, seed);
  std::stable_sort(items.begin(), items.end(), by_high_half{});
  return items;
}

/// Two rising ranges, in stretches of up to `longest` keys that one of them has, or the other, or both, or any at
/// random.
std::pair<numbers, numbers> in_stretches(std::uint64_t longest) {
  numbers a, b;
  for (std::uint32_t key = 0; key < 20'000;) {
    const std::uint64_t kind = test::random_bits(longest, key) % 4;
    for (auto left = 1 + test::random_bits(1, key) % longest; left > 0; --left, ++key) {
      const std::uint64_t owners = kind == 0 ? test::random_bits(2, key) : kind;
      if ((owners & 1) != 0) a.push_back(key / 3 << 16);
      if ((owners & 2) != 0) b.push_back(key / 3 << 16 | 1);
    }
  }
  return {a, b};
}

/// Returns its argument, and counts the call. It is slow enough for a few calls to be worth threads.
struct costly {
  std::atomic<length>* calls;

  auto operator()(auto item) const {
    ++*calls;
    const auto end = std::chrono::steady_clock::now() + std::chrono::microseconds(2);
    while (std::chrono::steady_clock::now() < end) continue;
    return item;
  }
};

/// Sorts `keys` with their positions as values.
template <class Order, class Key>
void check_radix_sort(const std::vector<Key>& keys, std::initializer_list<int> sizes) {
  numbers positions(keys.size());
  std::iota(positions.begin(), positions.end(), 0);
  numbers expected = positions;
  std::stable_sort(expected.begin(), expected.end(), [key = keys.data()](std::uint32_t a, std::uint32_t b) {
    return std::is_same_v<Order, test::ascending> ? key[a] < key[b] : key[b] < key[a];
  });
  std::vector<Key> expected_keys(keys.size());
  std::transform(expected.begin(), expected.end(), expected_keys.begin(), [&](std::uint32_t i) { return keys[i]; });

  const auto check = [&](const auto& policy) {
    auto sorted = keys;
    auto values = positions;
    steps::run<steps::radix_sort_step>(policy, sorted.data(), values.data(), std::ssize(keys), Order{});
    REQUIRE(test::first_difference(values, expected) == -1);
    REQUIRE(test::first_difference(sorted, expected_keys) == -1);
  };
  check(impel::seq);
  for (const int size : sizes) test::with_crew({test::runtime::threads, size}, [&] { check(on_crew); });
}

}  // namespace

TEST_CASE("cpu for_each_index and transform reach each item once") {
  for_lengths_and_crews([](length n) {
    return [n] {
      numbers visits(n), expected(n, 2);
      steps::for_each_index(on_crew, n, [counts = visits.data()](length i) { ++counts[i]; });
      steps::transform(on_crew, detail::mapped([](std::uint32_t x) { return 2 * x; }, visits.data()), n, visits.data());
      REQUIRE(visits == expected);
    };
  });
}

TEST_CASE("cpu transform keeps a thread's functor from range to range") {
  constexpr length n = 100'000;
  test::with_crew({test::runtime::reluctant, 3}, [] {
    numbers items(n), expected(n);
    std::iota(expected.begin(), expected.end(), 0);
    const auto counted = detail::mapped([next = 0U](length) mutable { return next++; }, detail::positions());
    steps::transform(on_crew, counted, n, items.data());
    std::sort(items.begin(), items.end());  // The one worker takes its own part first.
    REQUIRE(test::first_difference(items, expected) == -1);
  });
}

TEST_CASE("cpu reduce and scan keep operands in order") {
  for_lengths_and_crews([](length n) {
    return [n, items = random_numbers(n)] {
      constexpr std::uint32_t init = 0x30005;
      const auto* in = items.data();
      REQUIRE(steps::reduce(on_crew, in, n, init, compose{}) == std::accumulate(in, in + n, init, compose{}));
      REQUIRE(steps::reduce(on_crew, in, n, init, std::plus<>{}) == std::accumulate(in, in + n, init));

      numbers expected(n);
      const auto check_in_place = [&](auto start) {
        numbers sums = items;
        steps::scan(on_crew, sums.data(), n, sums.data(), start, compose{});
        REQUIRE(test::first_difference(sums, expected) == -1);
      };
      std::partial_sum(in, in + n, expected.data(), compose{});
      check_in_place(detail::inclusive<std::uint32_t>{});
      std::inclusive_scan(in, in + n, expected.data(), compose{}, init);
      check_in_place(detail::inclusive_from<std::uint32_t>{init});
      std::exclusive_scan(in, in + n, expected.data(), init, compose{});
      check_in_place(detail::exclusive_from<std::uint32_t>{init});
    };
  });
}

TEST_CASE("cpu scan keeps records in order") {
  using record = std::array<std::uint32_t, 4>;
  const auto join = [](record f, record g) { return record{compose{}(f[0], g[0]), f[1], g[2], f[3] + g[3]}; };
  for_lengths_and_crews([join](length n) {
    std::vector<record> items, inclusive(n), exclusive(n);
    for (const std::uint32_t x : random_numbers(n)) items.push_back({x, x, x, x});
    std::partial_sum(items.begin(), items.end(), inclusive.begin(), join);
    std::exclusive_scan(items.begin(), items.end(), exclusive.begin(), record{5, 6, 7, 8}, join);
    return [=] {
      std::vector<record> sums(n);
      steps::scan(on_crew, items.data(), n, sums.data(), detail::inclusive<record>{}, join);
      REQUIRE((sums == inclusive));
      sums = items;
      steps::scan(on_crew, sums.data(), n, sums.data(), detail::exclusive_from<record>{{5, 6, 7, 8}}, join);
      REQUIRE((sums == exclusive));
    };
  });
}

TEST_CASE("cpu scan reads an item before the next output overwrites it") {
  constexpr length n = 100'000;
  test::for_crews(one_size, [] {
    numbers expected(n);
    std::iota(expected.begin(), expected.end(), 1);
    expected.push_back(1);
    const auto check = [&](auto add) {
      numbers items(n + 1, 1);
      steps::scan(on_crew, items.data() + 1, n, items.data(), detail::inclusive<std::uint32_t>{}, add);
      REQUIRE(test::first_difference(items, expected) == -1);
    };
    check(std::plus<>{});
    check([](std::uint32_t a, std::uint32_t b) { return a + b; });
  });
}

TEST_CASE("cpu float sums have the same bits on any number of threads") {
  for (const length n : {30'000, 100'000}) {
    auto items = test::random_items<float>(n, 1000);
    for (float& item : items) item /= 7;
    std::vector<float> first;
    test::for_crews(all_sizes, [&] {
      std::vector<float> sums(n);
      steps::scan(on_crew, items.data(), n, sums.data(), detail::inclusive<float>{}, std::plus<>{});
      sums.push_back(steps::reduce(on_crew, items.data(), n, 0.0F, std::plus<>{}));
      if (first.empty()) first = sums;
      REQUIRE(test::first_difference(sums, first) == -1);
    });
    REQUIRE(std::abs(first.back() / std::accumulate(items.begin(), items.end(), 0.0) - 1) < 1e-4);
  }
}

TEST_CASE("cpu sums that round inside a class of integers are the same on any number of threads") {
  struct float_bits {  // Like the types for half precision.
    std::uint32_t bits;
    bool operator==(const float_bits&) const = default;
  };
  const auto add = [](float_bits a, float_bits b) {
    return std::bit_cast<float_bits>(std::bit_cast<float>(a) + std::bit_cast<float>(b));
  };
  constexpr length n = 30'000;
  std::vector<float_bits> items, first;
  for (const float item : test::random_items<float>(n, 1000)) items.push_back(std::bit_cast<float_bits>(item / 7));
  test::for_crews({1, 3}, [&] {
    std::vector<float_bits> sums(n);
    steps::scan(on_crew, items.data(), n, sums.data(), detail::inclusive<float_bits>{}, add);
    sums.push_back(steps::reduce(on_crew, items.data(), n, float_bits{}, add));
    if (first.empty()) first = sums;
    REQUIRE((sums == first));
  });
}

TEST_CASE("cpu steps read a costly item once, and give what they give for a cheap one") {
  for (const length n : {4, 5, 65, 66, 67, 129, 300, 2500}) {
    CAPTURE(n);
    const auto bits = test::random_items<int>(n, 2);
    auto items = test::random_items<float>(n, 1000);
    for (float& item : items) item /= 7;
    const auto results = [&](auto read) {
      std::vector<float> all(3 * n);
      const auto in = detail::mapped(read, items.data());
      steps::scan(on_crew, in, n, all.data(), detail::inclusive<float>{}, std::plus<>{});
      steps::scan(on_crew, in, n, &all[n], detail::exclusive_from<float>{0.3F}, [](float a, float b) { return a + b; });
      all.resize(2 * n + steps::select(on_crew, items.data(), detail::mapped(read, bits.data()), n, &all[2 * n]));
      return all;
    };
    const auto expected = results([](auto item) { return item; });
    REQUIRE(std::ssize(expected) == 2 * n + std::ranges::count(bits, 1));
    test::for_crews(one_size, [&] {
      std::atomic<length> calls = 0;
      REQUIRE(test::first_difference(results(costly{&calls}), expected) == -1);
      REQUIRE(calls == 3 * n);
    });
  }
}

TEST_CASE("cpu find_first finds the first of many") {
  for_lengths_and_crews([](length n) {
    return [n] {
      for (const length first : {length{0}, n / 3, n - n / 1000, n}) {
        std::vector<char> flags(n);
        std::fill(flags.begin() + first, flags.end(), 1);
        REQUIRE(test::count_from<steps::find_first_step>(on_crew, flags.data(), n) == first);
      }
    };
  });
}

TEST_CASE("cpu select and partition write only their items") {
  for_lengths_and_crews([](length n) {
    const auto odd = [](std::uint32_t x) { return x % 2 != 0; };
    numbers items = random_numbers(n), odds(n), evens(n);
    const length count =
        std::partition_copy(items.begin(), items.end(), odds.begin(), evens.begin(), odd).first - odds.begin();
    return [=] {
      const auto flags = detail::mapped(odd, items.data());
      numbers selected(n), flagged(n), others(n);
      REQUIRE(test::count_from<steps::select_step>(on_crew, items.data(), flags, n, selected.data()) == count);
      REQUIRE(test::count_from<steps::partition_step>(on_crew, items.data(), flags, n, flagged.data(), others.data()) ==
              count);
      REQUIRE((selected == odds && flagged == odds && others == evens));
    };
  });
}

TEST_CASE("cpu compact sees neighbours as they were before they moved") {
  for (const length n : {100, 2049, 20'001}) {
    std::vector<std::string> words;
    for (const int number : test::random_items<int>(n + 1, 3)) words.push_back(std::to_string(number));
    auto expected = words;
    expected.erase(std::unique(expected.begin(), expected.end()), expected.end());
    test::for_crews(all_sizes, [&] {
      auto items = words;
      const auto differs = detail::mapped(std::not_equal_to<>{}, items.data(), items.data() + 1);
      items.resize(1 + test::count_from<steps::compact_step>(on_crew, items.data() + 1, differs, n));
      REQUIRE(test::first_difference(items, expected) == -1);
    });
  }
}

TEST_CASE("cpu reduce_by_key joins runs across tiles") {
  for (const length run : {1, 7, 8192, 20'000}) {
    CAPTURE(run);
    for_lengths_and_crews([run](length n) {
      numbers keys(n), values = random_numbers(n), heads, sums;
      std::iota(keys.begin(), keys.end(), 0);
      for (length i = 0; i < n; i += run) {
        heads.push_back(keys[i]);
        sums.push_back(
            std::accumulate(values.data() + i + 1, values.data() + std::min(i + run, n), values[i], compose{}));
      }
      return [=] {
        const auto same_run = detail::as_callable([run](length a, length b) { return a / run == b / run; });
        numbers keys_out(heads.size()), values_out(heads.size());
        REQUIRE(test::count_from<steps::reduce_by_key_step>(on_crew, keys.data(), values.data(), n, keys_out.data(),
                                                            values_out.data(), same_run,
                                                            detail::as_callable(compose{})) == std::ssize(heads));
        REQUIRE((keys_out == heads && values_out == sums));
      };
    });
  }
}

TEST_CASE("cpu reduce_by_key adds runs whose totals together would overflow") {
  constexpr int half = std::numeric_limits<int>::max() / 2;
  for (const length n : {130, 1000, 10'000}) {
    std::vector<int> keys(n), values(n), expected(n / 2);
    for (int i = 0; i < n; ++i) keys[i] = i / 2, values[i] = half - i, expected[i / 2] += values[i];
    test::for_crews(one_size, [&] {
      std::vector<int> heads(n / 2), sums(n / 2);
      steps::reduce_by_key(on_crew, keys.data(), values.data(), n, heads.data(), sums.data(), std::equal_to<>{},
                           std::plus<>{});
      REQUIRE(test::first_difference(sums, expected) == -1);
    });
  }
}

TEST_CASE("cpu merge and set operations pass stretches of any length") {
  const auto less = detail::as_callable(by_high_half{});
  const auto same = [](std::uint32_t x) { return x; };
  for (const std::uint64_t longest : {1, 40, 300, 5000}) {
    CAPTURE(longest);
    const auto ranges = in_stretches(longest);
    const numbers &a = ranges.first, &b = ranges.second;
    const detail::cpu::cut lengths{std::ssize(a), std::ssize(b)};
    numbers merged;
    std::ranges::merge(a, b, std::back_inserter(merged), by_high_half{});
    test::for_crews(one_size, [&] {
      numbers out(merged.size());
      steps::run<steps::merge_step>(on_crew, a.data(), lengths.a, b.data(), lengths.b, out.data(), less);
      REQUIRE(test::first_difference(out, merged) == -1);
    });

    // The steps choose these by the clock.
    numbers out(merged.size());
    detail::cpu::merge_without_branches(detail::mapped(same, a.data()), b.data(), lengths, out.data(), less);
    REQUIRE(test::first_difference(out, merged) == -1);
    const auto check = [&]<class Rule>(Rule /*rule*/, auto oracle) {
      numbers expected;
      oracle(a, b, std::back_inserter(expected), by_high_half{});
      numbers kept(expected.size());
      REQUIRE(detail::cpu::walk_sets<Rule>(a.data(), b.data(), lengths, kept.data(), less) == std::ssize(expected));
      REQUIRE(test::first_difference(kept, expected) == -1);
    };
    check(detail::union_rule{}, std::ranges::set_union);
    check(detail::intersection_rule{}, std::ranges::set_intersection);
    check(detail::difference_rule{}, std::ranges::set_difference);
    check(detail::symmetric_difference_rule{}, std::ranges::set_symmetric_difference);
  }
}

TEST_CASE("cpu merge and set operations keep equal items apart") {
  for (const std::uint32_t distinct : {1, 3, 30'000}) {
    for (const auto& lengths : {std::pair<length, length>{0, 9000}, {9000, 1}, {40'000, 13'001}, {13'001, 40'000}}) {
      CAPTURE(distinct, lengths.first, lengths.second);
      const numbers a = sorted_keys(lengths.first, distinct, 1), b = sorted_keys(lengths.second, distinct, 2);
      const auto sizes = distinct == 3 ? all_sizes : one_size;
      const auto less = detail::as_callable(by_high_half{});

      numbers merged(a.size() + b.size());
      std::merge(a.begin(), a.end(), b.begin(), b.end(), merged.begin(), by_high_half{});
      test::for_crews(sizes, [&] {
        numbers out(merged.size());
        steps::run<steps::merge_step>(on_crew, a.data(), std::ssize(a), b.data(), std::ssize(b), out.data(), less);
        REQUIRE(test::first_difference(out, merged) == -1);
      });

      const auto check = [&](auto rule, auto oracle) {
        numbers expected;
        oracle(a, b, std::back_inserter(expected), by_high_half{});
        test::for_crews(sizes, [&] {
          numbers out(expected.size());
          REQUIRE(test::count_from<steps::set_operation_step>(on_crew, a.data(), std::ssize(a), b.data(), std::ssize(b),
                                                              out.data(), less, rule) == std::ssize(expected));
          REQUIRE(test::first_difference(out, expected) == -1);
        });
      };
      check(detail::union_rule{}, std::ranges::set_union);
      check(detail::intersection_rule{}, std::ranges::set_intersection);
      check(detail::difference_rule{}, std::ranges::set_difference);
      check(detail::symmetric_difference_rule{}, std::ranges::set_symmetric_difference);
    }
  }
}

TEST_CASE("cpu merge and set operations are right for a few costly comparisons") {
  for (const std::uint32_t distinct : {3, 200}) {
    const numbers a = sorted_keys(300, distinct, 1), b = sorted_keys(111, distinct, 2);
    numbers merged, united;
    std::ranges::merge(a, b, std::back_inserter(merged), by_high_half{});
    std::ranges::set_union(a, b, std::back_inserter(united), by_high_half{});
    std::atomic<length> calls = 0;
    const auto less =
        detail::as_callable([slowly = costly{&calls}](auto x, auto y) { return by_high_half{}(slowly(x), y); });
    test::for_crews(one_size, [&] {
      numbers out(merged.size());
      steps::run<steps::merge_step>(on_crew, a.data(), std::ssize(a), b.data(), std::ssize(b), out.data(), less);
      REQUIRE(test::first_difference(out, merged) == -1);
      out.resize(test::count_from<steps::set_operation_step>(on_crew, a.data(), std::ssize(a), b.data(), std::ssize(b),
                                                             out.data(), less, detail::union_rule{}));
      REQUIRE(test::first_difference(out, united) == -1);
    });
  }
}

TEST_CASE("cpu stable_sort keeps equal items in order") {
  for_lengths_and_crews([](length n) {
    return [n, items = tagged_keys(n, 300, 1), expected = sorted_keys(n, 300, 1)] {
      numbers sorted = items;
      steps::stable_sort(on_crew, sorted.data(), n, by_high_half{});
      REQUIRE(test::first_difference(sorted, expected) == -1);
    };
  });
}

TEST_CASE("cpu stable_sort takes items in order, in reverse and nearly so") {
  numbers expected(20'001);
  std::iota(expected.begin(), expected.end(), 0);
  for (const length turn : {0, 1, 7000, 20'001}) {
    test::for_crews(one_size, [&] {
      numbers items = expected;
      std::reverse(items.begin(), items.begin() + turn);
      std::swap(items[100], items[turn % 2 == 0 ? 100 : 15'000]);
      steps::stable_sort(on_crew, items.data(), std::ssize(items), std::less<>{});
      REQUIRE(test::first_difference(items, expected) == -1);
    });
  }
}

TEST_CASE("cpu stable_sort loses no item to a comparison that is no ordering") {
  auto items = test::random_items<float>(20'001, 1000);
  for (float& item : items) item = item < 300 ? std::numeric_limits<float>::quiet_NaN() : item;
  const auto bit_patterns = [](const std::vector<float>& floats) {
    numbers bits(floats.size());
    std::transform(floats.begin(), floats.end(), bits.begin(), [](float x) { return std::bit_cast<std::uint32_t>(x); });
    std::sort(bits.begin(), bits.end());
    return bits;
  };
  const numbers expected = bit_patterns(items);
  test::for_crews(one_size, [&] {
    auto sorted = items;
    steps::stable_sort(on_crew, sorted.data(), std::ssize(sorted), std::less<>{});
    REQUIRE(test::first_difference(bit_patterns(sorted), expected) == -1);
  });
}

TEST_CASE("cpu radix_sort takes uniform, skewed, duplicated and presorted keys") {
  using shape = std::int64_t (*)(std::uint64_t random, length position);
  const shape shapes[] = {
      [](std::uint64_t random, length) { return static_cast<std::int64_t>(random); },
      [](std::uint64_t random, length) { return static_cast<std::int64_t>(random >> (random % 64)); },
      [](std::uint64_t random, length) { return static_cast<std::int64_t>(random & 0x8000'0100'0000'0010); },
      [](std::uint64_t random, length i) {
        return static_cast<std::int64_t>(i % 1000 == 0 ? random : random % 50'000);
      },
      [](std::uint64_t, length i) { return std::int64_t{-i / 3}; },
      [](std::uint64_t, length i) { return std::int64_t{i / 3}; }};
  for (const shape key_at : shapes) {
    for (const length n : {33, 1000, 100'001}) {
      CAPTURE(n);
      std::vector<std::int64_t> keys(n);
      for (length i = 0; i < n; ++i) keys[i] = key_at(test::random_bits(1, i), i);
      check_radix_sort<test::ascending>(keys, key_at == shapes[1] ? all_sizes : one_size);
    }
  }
}

TEST_CASE("cpu radix_sort takes zeros of either sign as equal") {
  auto keys = test::random_items<float>(70'001, 2000);
  for (std::size_t i = 0; i < keys.size(); i += 2) keys[i] = -keys[i];
  check_radix_sort<test::descending>(keys, one_size);
}
