// Sorts seeded random mixtures of distributions at random lengths, and holds each result against std::stable_sort.
#include <impel/sort.h>

#include <cmath>

#include "ordering_items.h"
#include "support/distributions.h"

namespace {

using namespace test::ordering;

class dice {
 public:
  explicit dice(std::uint64_t seed) : seed_(seed) {}

  std::uint64_t below(std::uint64_t limit) { return test::random_bits(seed_, throws_++) % limit; }

  /// Each power of two is as likely as any other, among the twelve below the longest length.
  std::ptrdiff_t length() {
    const auto longest = static_cast<double>(std::ranges::max(test::lengths()));
    return static_cast<std::ptrdiff_t>(longest * std::exp2(-0.001 * static_cast<double>(below(12'000))));
  }

 private:
  std::uint64_t seed_, throws_ = 0;
};

/// One to three distributions, one after another or shuffled together. Every distribution gets its turn to be the
/// first.
template <class Key>
std::vector<Key> mixture(std::uint64_t round) {
  dice chance(round);
  const auto n = static_cast<std::uint64_t>(chance.length());
  std::vector<test::key_source> sources(1 + chance.below(3));
  for (test::key_source& source : sources) {
    const std::uint64_t kind = &source == sources.data() ? round : chance.below(test::distribution_count);
    source = {static_cast<test::distribution>(kind % test::distribution_count), n, chance.below(1000)};
  }
  const bool shuffled = chance.below(2) == 0;
  std::vector<Key> keys(n);
  for (std::uint64_t i = 0; i < n; ++i)
    keys[i] = sources[shuffled ? chance.below(sources.size()) : i * sources.size() / n].template key<Key>(i);
  return keys;
}

constexpr std::uint64_t rounds = (test::full_tier ? 2 : 1) * std::uint64_t{test::distribution_count};

template <std::size_t Bytes>
struct record {
  std::uint32_t key, position[Bytes / 4 - 1];

  bool operator==(const record&) const = default;
};

struct record_less {
  template <std::size_t Bytes>
  IMPEL_HOST_DEVICE bool operator()(const record<Bytes>& a, const record<Bytes>& b) const {
    return a.key < b.key;
  }
};

template <class Backend, class T, class Less>
void check_sort(const std::vector<T>& items, std::uint64_t round, Less less) {
  CAPTURE(round, items.size(), sizeof(T));
  auto actual = test::upload<Backend>(items);
  impel::sort(policy_for<Backend>(0, round), actual.begin(), actual.end(), less);
  REQUIRE_ITEMS(actual, sorted(items, less));
}

}  // namespace

IMPEL_TEST("mixtures of arithmetic keys sort as the standard's stable sort does") {
  test::for_types<int, std::uint8_t, std::int16_t, std::uint64_t, float, double>([&]<class Key>() {
    for (std::uint64_t round = 0; round < rounds; ++round) {
      const std::vector<Key> keys = mixture<Key>(round + 100 * sizeof(Key));
      check_sort<TestType>(keys, round, impel::less<>{});

      const ints positions = numbers(std::ssize(keys));
      auto actual = test::upload<TestType>(keys);
      auto values = test::upload<TestType>(positions);
      impel::sort_by_key(policy_for<TestType>(0, round), actual.begin(), actual.end(), values.begin());
      CAPTURE(round, keys.size(), sizeof(Key));
      REQUIRE_ITEMS(values, sorted(positions, [&](int a, int b) { return keys[a] < keys[b]; }));
      REQUIRE_ITEMS(actual, sorted(keys));
    }
  });
}

IMPEL_TEST("mixtures of items with a comparator sort as the standard's stable sort does") {
  for (std::uint64_t round = 0; round < rounds; ++round) check_sort<TestType>(mixture<int>(round), round, key_less{});

  test::for_types<record<16>, record<8>, record<12>, record<40>, record<64>, record<68>>([&]<class Record>() {
    for (std::uint64_t round = 0; round < rounds; ++round) {
      std::vector<Record> records;
      for (const std::uint32_t key : mixture<std::uint32_t>(round + 100 * sizeof(Record))) {
        records.push_back({key, {}});
        std::ranges::fill(records.back().position, static_cast<std::uint32_t>(records.size()));
      }
      check_sort<TestType>(records, round, record_less{});
    }
  });
}

IMPEL_TEST("nth_element divides mixtures at random ranks") {
  for (std::uint64_t round = 0; round < rounds; ++round) {
    const ints items = mixture<int>(round + 1000), expected = sorted(items, key_less{});
    if (items.empty()) continue;
    const auto k = static_cast<std::ptrdiff_t>(dice(round).below(items.size()));
    CAPTURE(round, items.size(), k);
    auto actual = test::upload<TestType>(items);
    impel::nth_element(actual.begin(), actual.begin() + k, actual.end(), key_less{});
    ints result = test::download(actual);
    std::sort(result.begin(), result.begin() + k, key_less{});
    std::sort(result.begin() + k + 1, result.end(), key_less{});
    REQUIRE(std::ranges::equal(result, expected, key_equal{}));
    REQUIRE_SAME(sorted(result), sorted(items));
  }
}
