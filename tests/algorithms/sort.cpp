#include <impel/iterator/reverse_iterator.h>
#include <impel/sort.h>

#include <cstring>
#include <limits>

#include "ordering_items.h"

using namespace test::ordering;

namespace {

/// The positions of the keys in the order of a stable sort.
template <class Key, class Less>
ints sorted_positions(const std::vector<Key>& keys, Less less) {
  return sorted(numbers(std::ssize(keys)), [&](int a, int b) { return less(keys[a], keys[b]); });
}

/// Keys from all over the range of their type, none of them a NaN.
template <class Key>
std::vector<Key> spread_keys(std::ptrdiff_t n, std::uint64_t distinct) {
  std::vector<Key> keys;
  for (std::ptrdiff_t i = 0; i < n; ++i) {
    const auto bits = static_cast<std::int64_t>(test::random_bits(2, test::random_bits(1, i) % distinct));
    keys.push_back(static_cast<Key>(std::is_same_v<Key, bool> ? bits & 1 : bits));
  }
  return keys;
}

template <class Backend, class Key, class Less>
void check_radix_sorts(std::ptrdiff_t n, std::uint64_t distinct, Less less) {
  const auto input = spread_keys<Key>(n, distinct), expected = sorted(input, less);
  auto keys = test::upload<Backend>(input);
  impel::sort(policy_for<Backend>(n, distinct), keys.begin(), keys.end(), less);
  REQUIRE_ITEMS(keys, expected);

  keys = test::upload<Backend>(input);
  auto values = test::upload<Backend>(numbers(n));
  impel::sort_by_key(policy_for<Backend>(n, distinct), keys.begin(), keys.end(), values.begin(), less);
  REQUIRE_ITEMS(keys, expected);
  REQUIRE_ITEMS(values, sorted_positions(input, less));
}

template <class To, class From>
std::vector<To> same_bits(const std::vector<From>& items) {
  std::vector<To> converted(items.size());
  std::memcpy(converted.data(), items.data(), items.size() * sizeof(To));
  return converted;
}

struct big_value {
  int words[100];
  bool operator==(const big_value&) const = default;
};

std::vector<big_value> big_values(const ints& seeds) {
  std::vector<big_value> values(seeds.size());
  for (std::size_t i = 0; i < seeds.size(); ++i)
    std::iota(std::begin(values[i].words), std::end(values[i].words), seeds[i]);
  return values;
}

/// A memory resource that runs out after some number of allocations.
template <class Backend>
struct rationed_memory {
  int allocations_left;

  void* allocate(std::size_t bytes, std::size_t alignment) {
    if (allocations_left-- <= 0) throw std::bad_alloc();
    return Backend::memory::allocate(bytes, alignment);
  }
  void deallocate(void* address, std::size_t bytes, std::size_t alignment) {
    Backend::memory::deallocate(address, bytes, alignment);
  }
};

ints keys_of(ints items) {
  for (int& item : items) item /= tags;
  return items;
}

offsets ranks_in(std::ptrdiff_t n) {
  return {0, std::min<std::ptrdiff_t>(n, 3), n / 40, n / 2, n - n / 40 - (n > 0), n};
}

}  // namespace

IMPEL_TEST("arithmetic keys sort stably in both directions") {
  for (const auto n : test::lengths()) {
    for (const auto distinct : key_counts) {
      CAPTURE(n, distinct);
      check_radix_sorts<TestType, int>(n, distinct, impel::less<>{});
      check_radix_sorts<TestType, int>(n, distinct, std::greater<int>{});
    }
  }
}

IMPEL_TEST("keys of every arithmetic type sort") {
  test::for_types<double, float, char, std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, unsigned, long long,
                  std::uint64_t, bool>([&]<class Key>() {
    for (const std::ptrdiff_t n : {33, 23'041}) {
      for (const auto distinct : key_counts) {
        CAPTURE(n, distinct, sizeof(Key));
        check_radix_sorts<TestType, Key>(n, distinct, impel::less<>{});
        if constexpr (test::full_tier) check_radix_sorts<TestType, Key>(n, distinct, impel::greater<Key>{});
      }
    }
  });
}

IMPEL_TEST("sorts with a comparator keep equal items in order") {
  for (const auto n : test::lengths()) {
    for (const auto keys : key_counts) {
      CAPTURE(n, keys);
      const ints input = tagged_items(n, keys), expected = sorted(input, key_less{});
      fenced<TestType> items(input), paired(input), values(numbers(n));
      impel::stable_sort(policy_for<TestType>(n, keys), items.begin(), items.end(), key_less{});
      REQUIRE_SAME(items.items(), expected);
      impel::stable_sort_by_key(policy_for<TestType>(n, keys), paired.begin(), paired.end(), values.begin(),
                                key_less{});
      REQUIRE_SAME(paired.items(), expected);
      REQUIRE_SAME(values.items(), sorted_positions(input, key_less{}));
    }
  }
}

IMPEL_TEST("sorts need no policy, no comparator and no alignment") {
  const ints input = tagged_items(23'041, 5), expected = sorted(input);
  fenced<TestType> a(input), b(input), c(input), d(input), e(input), c_values(complements(input)),
      d_values(complements(input));
  impel::sort(a.begin(), a.end());
  impel::stable_sort(b.begin(), b.end());
  impel::sort_by_key(c.begin(), c.end(), c_values.begin());
  impel::stable_sort_by_key(d.begin(), d.end(), d_values.begin());
  for (auto* keys : {&a, &b, &c, &d}) REQUIRE_SAME(keys->items(), expected);
  for (auto* values : {&c_values, &d_values}) REQUIRE_SAME(values->items(), complements(expected));

  impel::sort(impel::make_reverse_iterator(e.end()), impel::make_reverse_iterator(e.begin()));
  REQUIRE_SAME(e.items(), sorted(input, std::greater<>{}));
}

IMPEL_TEST("the two zeros are equal keys, and keep their signs") {
  for (const std::ptrdiff_t n : {9, 23'041}) {
    std::vector<double> input;
    for (const int kind : test::random_items<int>(n, 4))
      input.push_back(kind < 2 ? kind * 2 - 1.0 : kind == 2 ? 0.0 : -0.0);
    auto keys = test::upload<TestType>(input);
    impel::sort(keys.begin(), keys.end());
    // Given std::less, libc++'s stable_sort sorts by bits, and parts the zeros.
    const auto expected = sorted(input, [](double a, double b) { return a < b; });
    REQUIRE_SAME(same_bits<std::uint64_t>(test::download(keys)), same_bits<std::uint64_t>(expected));
  }
}

IMPEL_TEST("a sort returns exactly the NaNs that it was given") {
  auto bits = same_bits<std::uint64_t>(spread_keys<double>(1023, 1000));
  const std::uint64_t nans[] = {0x7ff8000000000000, 0x7fffffffffffffff, 0xffffffffffffffff, 0xfff8000000000001};
  for (std::size_t i = 0; i < bits.size(); i += 7) bits[i] = nans[i % 4];
  auto keys = test::upload<TestType>(same_bits<double>(bits));
  impel::sort(keys.begin(), keys.end());
  auto result = test::download(keys);
  REQUIRE_SAME(sorted(same_bits<std::uint64_t>(result)), sorted(bits));
  std::erase_if(result, [](double key) { return __builtin_isnan(key); });
  REQUIRE(std::is_sorted(result.begin(), result.end()));
}

IMPEL_TEST("sort_by_key moves 400-byte values") {
  for (const std::ptrdiff_t n : {1, 33, 4097}) {
    const ints input = tagged_items(n, 5);
    auto keys = test::upload<TestType>(input);
    auto values = test::upload<TestType>(big_values(numbers(n)));
    impel::sort_by_key(keys.begin(), keys.end(), values.begin());
    REQUIRE_ITEMS(values, big_values(sorted_positions(input, std::less<>{})));

    keys = test::upload<TestType>(input);
    values = test::upload<TestType>(big_values(numbers(n)));
    impel::sort_by_key(keys.begin(), keys.end(), values.begin(), key_less{});
    REQUIRE_ITEMS(values, big_values(sorted_positions(input, key_less{})));
  }
}

IMPEL_TEST("a sort stops at a deferred end") {
  const ints input = tagged_items(23'041, 1000);
  for (const int n : {0, 1, 2000, 9000, 23'041}) {
    CAPTURE(n);
    test::vector<TestType, int> count(1, n);
    ints expected = input;
    std::stable_sort(expected.begin(), expected.begin() + n, key_less{});
    fenced<TestType> items(input), values(complements(expected));
    const auto end = impel::deferred_end(items.begin(), count.data(), 23'041);
    impel::sort(items.begin(), end, key_less{});
    REQUIRE_SAME(items.items(), expected);

    std::sort(expected.begin(), expected.begin() + n);
    impel::sort_by_key(items.begin(), end, values.begin());
    REQUIRE_SAME(items.items(), expected);
    REQUIRE_SAME(values.items(), complements(expected));
  }
}

IMPEL_TEST("a sort that runs out of memory throws and leaves the items alone") {
  const ints input = tagged_items(150'001, 1000);
  for (const bool by_radix : {true, false}) {
    fenced<TestType> keys(input), values(complements(input));
    for (int allowed = 0;; ++allowed) {
      CAPTURE(by_radix, allowed);
      rationed_memory<TestType> memory{allowed};
      try {
        if (by_radix) impel::sort_by_key(test::policy<TestType>(memory), keys.begin(), keys.end(), values.begin());
        if (!by_radix) impel::sort(test::policy<TestType>(memory), keys.begin(), keys.end(), key_less{});
        break;
      } catch (const std::bad_alloc&) {
        REQUIRE_SAME(keys.items(), input);
        REQUIRE_SAME(values.items(), complements(input));
      }
    }
    REQUIRE_SAME(keys.items(), by_radix ? sorted(input) : sorted(input, key_less{}));
  }
}

IMPEL_TEST("sort_indices gives the order of a stable sort") {
  for (const auto n : test::lengths(false)) {
    CAPTURE(n);
    const ints input = tagged_items(n, 5);
    fenced<TestType> items(input), indices{ints(n)};
    REQUIRE(impel::sort_indices(items.begin(), items.end(), indices.begin()) == indices.end());
    REQUIRE_SAME(indices.items(), sorted_positions(input, std::less<>{}));
    impel::sort_indices(test::policy<TestType>, items.begin(), items.end(), indices.begin(), key_less{});
    REQUIRE_SAME(indices.items(), sorted_positions(input, key_less{}));
    REQUIRE_SAME(items.items(), input);
  }
}

IMPEL_TEST("nth_element divides the items at any rank") {
  for (const auto n : test::lengths(false)) {
    for (const auto keys : key_counts) {
      const ints input = tagged_items(n, keys), in_order = sorted(input);
      for (const auto k : ranks_in(n)) {
        CAPTURE(n, keys, k);
        fenced<TestType> items(input);
        impel::nth_element(items.begin(), items.begin() + k, items.end(), key_less{});
        ints result = items.items();
        if (k < n) REQUIRE(key_equal{}(result[k], in_order[k]));
        std::sort(result.begin(), result.begin() + k);
        std::sort(result.begin() + k, result.end());
        REQUIRE_SAME(keys_of(result), keys_of(in_order));
        std::inplace_merge(result.begin(), result.begin() + k, result.end());
        REQUIRE_SAME(result, in_order);
      }
    }
  }
}

IMPEL_TEST("the partial sorts find the smallest items") {
  for (const auto n : test::lengths(false)) {
    for (const auto keys : key_counts) {
      const ints input = tagged_items(n, keys), in_order = sorted(input);
      for (const auto k : ranks_in(n)) {
        CAPTURE(n, keys, k);
        const ints smallest(in_order.begin(), in_order.begin() + k);
        fenced<TestType> items(input), out{ints(k)};
        REQUIRE(impel::partial_sort_copy(items.begin(), items.end(), out.begin(), out.end(), key_less{}) == out.end());
        REQUIRE_SAME(keys_of(out.items()), keys_of(smallest));
        const ints copies = sorted(out.items());
        REQUIRE(std::includes(in_order.begin(), in_order.end(), copies.begin(), copies.end()));
        REQUIRE_SAME(items.items(), input);

        impel::partial_sort(items.begin(), items.begin() + k, items.end());
        REQUIRE_SAME(items.up_to(items.begin() + k), smallest);
        if (k < 5) REQUIRE_SAME(sorted(items.items()), in_order);
      }
    }
  }
}

IMPEL_TEST("partial_sort_copy may be given more room than it needs") {
  fenced<TestType> items({3, 1, 2}), out({9, 9, 9, 9});
  REQUIRE(impel::partial_sort_copy(items.begin(), items.end(), out.begin(), out.end()) == out.begin() + 3);
  REQUIRE(out.items() == ints{1, 2, 3, 9});
}

IMPEL_TEST("the order checks find the first item that is out of place") {
  for (const auto n : test::lengths()) {
    for (const auto place : offsets{1, n / 2 + 1, n - 1, n}) {
      CAPTURE(n, place);
      ints rising = sorted(tagged_items(n, 5), key_less{}), heap = rising;
      std::make_heap(heap.begin(), heap.end());
      const auto fault = place > 0 && place < n ? place : n;
      if (fault < n) rising[fault] = -tags, heap[fault] = 5 * tags;
      fenced<TestType> a(rising), b(heap);
      REQUIRE(impel::is_sorted_until(a.begin(), a.end(), key_less{}) - a.begin() == fault);
      REQUIRE(impel::is_sorted(a.begin(), a.end(), key_less{}) == (fault == n));
      REQUIRE(impel::is_sorted(a.begin(), a.end()) == std::is_sorted(rising.begin(), rising.end()));
      REQUIRE(impel::is_heap_until(b.begin(), b.end()) - b.begin() == fault);
      REQUIRE(impel::is_heap(b.begin(), b.end(), key_less{}) == (fault == n));
    }
  }
}

IMPEL_TEST("the order checks store their results") {
  fenced<TestType> items({1, 2, 3, 0});
  test::vector<TestType, std::ptrdiff_t> results(2, -1);
  impel::is_sorted_until(test::policy<TestType>.into(results.data()), items.begin(), items.end());
  impel::is_heap(test::policy<TestType>.into(results.data() + 1), items.begin() + 2, items.end());
  REQUIRE_ITEMS(results, (offsets{3, 1}));
}
