// What the reordering algorithms take on the host only: the standard's policies, lists, and items that own something.
#include <impel/binary_search.h>
#include <impel/iterator/zip_iterator.h>
#include <impel/merge.h>
#include <impel/partition.h>
#include <impel/remove.h>
#include <impel/reverse.h>
#include <impel/set_operations.h>
#include <impel/shuffle.h>
#include <impel/sort.h>
#include <impel/unique.h>

#include <atomic>
#include <cmath>
#include <forward_list>
#include <list>
#include <memory>
#include <random>
#include <string>

#include "algorithms/ordering_items.h"

using namespace test::ordering;

namespace {

std::atomic<int> alive = 0;

/// Can only be moved, has no default constructor, and reads as -1 once it is moved from.
class owner {
 public:
  explicit owner(int item) : item_(std::make_unique<int>(item)) { ++alive; }
  owner(owner&& other) noexcept : item_(std::move(other.item_)) { ++alive; }
  owner& operator=(owner&& other) noexcept {
    item_.reset();  // So a move onto itself shows.
    item_ = std::move(other.item_);
    return *this;
  }
  ~owner() { --alive; }

  operator int() const { return item_ ? *item_ : -1; }

 private:
  std::unique_ptr<int> item_;
};

/// Checks that `ours` does to `Container` what `standard` does to numbers. Both return the end of what is compared.
template <class Container>
void check_like_standard(const ints& input, auto ours, auto standard) {
  ints expected = input;
  expected.erase(standard(expected.begin(), expected.end()), expected.end());
  {
    Container items(input.begin(), input.end());
    const auto end = ours(items.begin(), items.end());
    REQUIRE_SAME(ints(items.begin(), end), expected);
  }
  REQUIRE(alive == 0);
}

/// Compares the two algorithms of one name on `input`. The arguments may use `first` and `last`.
#define CHECK_WHOLE(algorithm, ...)                                                              \
  check_like_standard<Container>(                                                                \
      input, [&](auto first, auto last) { return impel::algorithm(policy, __VA_ARGS__), last; }, \
      [&](auto first, auto last) { return std::algorithm(__VA_ARGS__), last; })
#define CHECK_UP_TO_RESULT(algorithm, ...)                                                 \
  check_like_standard<Container>(                                                          \
      input, [&](auto first, auto last) { return impel::algorithm(policy, __VA_ARGS__); }, \
      [&](auto first, auto last) { return std::algorithm(__VA_ARGS__); })

/// The algorithms that work in place, as far as the iterators of `Container` allow.
template <class Container>
void check_in_place(auto policy, std::ptrdiff_t n) {
  using It = typename Container::iterator;
  ints input = tagged_items(n, 5);
  const auto third = n / 3;
  CHECK_UP_TO_RESULT(remove, first, last, n > 0 ? input[third] : 0);
  CHECK_UP_TO_RESULT(remove_if, first, last, key_is_odd{});
  CHECK_UP_TO_RESULT(unique, first, last, key_equal{});
  CHECK_WHOLE(rotate, first, std::next(first, third), last);
  for (const auto places : {third, n / 100}) {
    CHECK_UP_TO_RESULT(shift_left, first, last, places);
    Container items(input.begin(), input.end());
    const auto start = impel::shift_right(policy, items.begin(), items.end(), places);
    REQUIRE_SAME(ints(start, items.end()), ints(input.begin(), input.end() - places));
  }
  {
    Container items(input.begin(), input.end());
    const auto boundary = impel::partition(policy, items.begin(), items.end(), key_is_odd{});
    REQUIRE(std::all_of(items.begin(), boundary, key_is_odd{}));
    REQUIRE(std::none_of(boundary, items.end(), key_is_odd{}));
    REQUIRE_SAME(sorted(ints(items.begin(), items.end())), sorted(input));
  }
  CHECK_WHOLE(stable_partition, first, last, key_is_odd{});

  if constexpr (std::random_access_iterator<It>) {
    CHECK_WHOLE(stable_sort, first, last, key_less{});
    CHECK_WHOLE(sort, first, last, std::greater<>{});
    for (const auto k : {n / 100, third}) {
      check_like_standard<Container>(
          input, [&](It first, It last) { return impel::partial_sort(policy, first, first + k, last), first + k; },
          [&](auto first, auto last) { return std::sort(first, last), first + k; });
    }
    check_like_standard<Container>(
        input, [&](It first, It last) { return impel::shuffle(policy, first, last, std::mt19937(n)), last; },
        [&](auto first, auto last) { return impel::shuffle(first, last, std::mt19937(n)), last; });
  }
  if constexpr (std::bidirectional_iterator<It>) {
    CHECK_WHOLE(reverse, first, last);
    std::stable_sort(input.begin(), input.begin() + third, key_less{});
    std::stable_sort(input.begin() + third, input.end(), key_less{});
    CHECK_WHOLE(inplace_merge, first, std::next(first, third), last, key_less{});
  }
}

/// Throws from its constructor once some number have been made.
struct fragile {
  static inline std::atomic<int> copies_left = 0;

  fragile() { ++alive; }
  fragile(const fragile& /*other*/) {
    if (--copies_left < 0) throw std::runtime_error("fragile");
    ++alive;
  }
  fragile& operator=(const fragile&) = default;
  ~fragile() { --alive; }
};

struct rationed_memory {
  int allocations_left;

  void* allocate(std::size_t bytes, std::size_t alignment) {
    if (allocations_left-- <= 0) throw std::bad_alloc();
    return ::operator new(bytes, std::align_val_t{alignment});
  }
  static void deallocate(void* address, std::size_t /*bytes*/, std::size_t alignment) {
    ::operator delete(address, std::align_val_t{alignment});
  }
};

}  // namespace

IMPEL_TEST("algorithms in place take move-only items without a default constructor") {
  for (const std::ptrdiff_t n : {0, 1, 33, 9001}) {
    CAPTURE(n);
    check_in_place<std::vector<owner>>(test::policy<TestType>, n);
  }
}

TEST_CASE("algorithms in place take lists and the standard's policies") {
  for (const std::ptrdiff_t n : {0, 1, 2, 300}) {
    CAPTURE(n);
    check_in_place<std::list<owner>>(impel::execution::par, n);
    check_in_place<std::forward_list<int>>(impel::execution::seq, n);
  }
  check_in_place<ints>(impel::execution::par_unseq, 9001);
}

TEST_CASE("a long shift moves each owning item once") {
  const int places = GENERATE(7, 70'000);
  const ints input = numbers(300'000);
  std::vector<owner> items(input.begin(), input.end());
  impel::shift_left(impel::omp::par, items.begin(), items.end(), places);
  impel::shift_right(impel::tbb::par, items.begin(), items.end(), places);
  REQUIRE_SAME(ints(items.begin() + places, items.end()), ints(input.begin() + places, input.end()));
}

TEST_CASE("a shift of more numbers than the caches hold is right too") {
  const int places = GENERATE(7, 70'000);
  const ints input = numbers(1'700'000);
  ints items = input;
  impel::shift_left(impel::omp::par, items.begin(), items.end(), places);
  impel::shift_right(impel::tbb::par, items.begin(), items.end(), places);
  REQUIRE(std::equal(items.begin() + places, items.end(), input.begin() + places));
}

TEST_CASE("algorithms that reorder into copies take forward iterators and inserters") {
  using list = std::forward_list<int>;
  const list a{1, 2, 2, 4, 6}, b{2, 3, 6};
  const auto par = impel::execution::par;
  const auto is_even = [](int item) { return item % 2 == 0; };
  const auto output_of = [](auto call) {
    ints out;
    call(std::back_inserter(out));
    return out;
  };
#define OUTPUT_OF(call) output_of([&](auto out) { call; })
  REQUIRE(OUTPUT_OF(impel::merge(par, a.begin(), a.end(), b.begin(), b.end(), out)) == ints{1, 2, 2, 2, 3, 4, 6, 6});
  REQUIRE(OUTPUT_OF(impel::set_union(par, a.begin(), a.end(), b.begin(), b.end(), out)) == ints{1, 2, 2, 3, 4, 6});
  REQUIRE(OUTPUT_OF(impel::set_difference(a.begin(), a.end(), b.begin(), b.end(), out)) == ints{1, 2, 4});
  REQUIRE(OUTPUT_OF(impel::unique_copy(par, a.begin(), a.end(), out)) == ints{1, 2, 4, 6});
  REQUIRE(OUTPUT_OF(impel::remove_copy(par, a.begin(), a.end(), out, 2)) == ints{1, 4, 6});
  REQUIRE(OUTPUT_OF(impel::rotate_copy(par, b.begin(), std::next(b.begin()), b.end(), out)) == ints{3, 6, 2});
  REQUIRE(OUTPUT_OF(impel::lower_bound(a.begin(), a.end(), b.begin(), b.end(), out)) == ints{1, 3, 4});

  ints even(4), odd(1), smallest(2);
  const std::pair ends = impel::partition_copy(par, a.begin(), a.end(), even.begin(), odd.begin(), is_even);
  REQUIRE(ends == std::pair(even.end(), odd.end()));
  REQUIRE(even == ints{2, 2, 4, 6});
  for (const list& input : {a, list(100, 1)}) {
    impel::partial_sort_copy(par, input.begin(), input.end(), smallest.begin(), smallest.end());
    REQUIRE(smallest == ints(input.begin(), std::next(input.begin(), 2)));
  }

  REQUIRE(impel::unique_count(a.begin(), a.end()) == 4);
  REQUIRE(impel::is_sorted(par, a.begin(), a.end()));
  REQUIRE(!impel::includes(par, a.begin(), a.end(), b.begin(), b.end()));
  REQUIRE(!impel::is_partitioned(par, b.begin(), b.end(), is_even));
  REQUIRE(impel::equal_range(par, a.begin(), a.end(), 2) == std::equal_range(a.begin(), a.end(), 2));
  REQUIRE(*impel::partition_point(a.begin(), a.end(), [](int item) { return item < 3; }) == 4);
}

TEST_CASE("reordering works on strings, bits and zips") {
  const auto par = impel::omp::par;
  const ints input = test::random_items<int>(5000, 1000);
  std::vector<std::string> words;
  for (const int item : input) words.push_back(std::string(30, 'x') + std::to_string(item));
  // Taking copies must not empty the items.
  const auto by_value = [](std::string a, std::string b) { return a < b; };

  std::vector<std::size_t> order(words.size());
  impel::sort_indices(par, words.begin(), words.end(), order.begin());
  REQUIRE_SAME(ints(order.begin(), order.end()),
               sorted(numbers(5000), [&](int a, int b) { return words[a] < words[b]; }));
  const auto in_order = sorted(words);
  std::vector<std::string> first_words(200);
  impel::partial_sort_copy(par, words.begin(), words.end(), first_words.begin(), first_words.end(), by_value);
  REQUIRE(std::equal(first_words.begin(), first_words.end(), in_order.begin()));
  REQUIRE(impel::binary_search(in_order.begin(), in_order.end(), words[0].c_str()));

  std::vector<bool> bits;
  for (const int item : input) bits.push_back(item % 3 == 0);
  const auto ones = std::count(bits.begin(), bits.end(), true);
  REQUIRE(impel::partition(par, bits.begin(), bits.end(), std::identity{}) - bits.begin() == ones);
  impel::shuffle(par, bits.begin(), bits.end(), std::mt19937(ones));
  impel::sort(par, bits.begin(), bits.end());
  impel::reverse(par, bits.begin(), bits.end());
  REQUIRE(std::find(bits.begin(), bits.end(), false) - bits.begin() == ones);
  REQUIRE(impel::unique(par, bits.begin(), bits.end()) - bits.begin() == 2);

  ints keys = input;
  const auto first = impel::make_zip_iterator(keys.begin(), words.begin()), last = first + 5000;
  impel::nth_element(par, first, first + 2500, last);
  REQUIRE(keys[2500] == sorted(input)[2500]);
  impel::stable_partition(par, first, last, keys.begin(), [](int key) { return key % 2 == 0; });
  impel::shuffle(par, first, last, std::mt19937(ones));
  impel::rotate(first, first + 7, last);
  impel::sort_by_key(par, keys.begin(), keys.end(), words.begin());
  REQUIRE_SAME(keys, sorted(input));
  REQUIRE(std::all_of(first, last,
                      [](auto item) { return std::stoi(impel::get<1>(item).substr(30)) == impel::get<0>(item); }));
}

IMPEL_TEST("an algorithm that runs out of memory loses no owning item") {
  const ints input = sorted(tagged_items(9001, 5), key_less{});
  const auto check = [&](auto call) {
    std::vector<owner> items(input.begin(), input.end());
    for (int allowed = 0;; ++allowed) {
      rationed_memory memory{allowed};
      try {
        return call(test::policy<TestType>(memory), items.begin(), items.end());
      } catch (const std::bad_alloc&) {
        REQUIRE_SAME(ints(items.begin(), items.end()), input);
      }
    }
  };
  check([](auto policy, auto first, auto last) { impel::stable_partition(policy, first, last, key_is_odd{}); });
  check([](auto policy, auto first, auto last) { impel::inplace_merge(policy, first, first + 100, last, key_less{}); });
  check([](auto policy, auto first, auto last) { impel::unique(policy, first, last, key_equal{}); });
  check([](auto policy, auto first, auto last) { impel::shuffle(policy, first, last, std::mt19937(last - first)); });
  REQUIRE(alive == 0);
}

IMPEL_TEST("a constructor that throws leaves no temporary item alive") {
  std::vector<fragile> items(100'000);
  fragile::copies_left = 70'000;
  REQUIRE_THROWS_AS(impel::shuffle(test::policy<TestType>, items.begin(), items.end(), std::mt19937(items.size())),
                    std::runtime_error);
  REQUIRE(alive == 100'000);
}

TEST_CASE("selection takes a linear number of comparisons, whatever the pattern") {
  constexpr int n = 200'000;
  const auto patterns = {+[](int i) { return i; }, +[](int i) { return n - i; },
                         +[](int i) { return std::min(i, n - i); }, +[](int i) { return i % 447; },
                         +[](int /*i*/) { return 0; }};
  for (const auto pattern : patterns) {
    for (const int k : {0, n / 2, n - 1}) {
      ints items = numbers(n);
      std::transform(items.begin(), items.end(), items.begin(), pattern);
      const int expected = sorted(items)[k];
      long comparisons = 0;
      impel::nth_element(items.begin(), items.begin() + k, items.end(),
                         [&](int a, int b) { return ++comparisons, a < b; });
      REQUIRE(items[k] == expected);
      REQUIRE(comparisons < 3 * n);
    }
  }
}

TEST_CASE("sort_indices refuses indices that are too narrow") {
  const ints items = numbers(257);
  std::vector<std::uint8_t> indices(257, 9);
  REQUIRE_THROWS_AS(impel::sort_indices(items.begin(), items.end(), indices.begin()), std::length_error);
  REQUIRE(indices[0] == 9);
  impel::sort_indices(items.begin(), items.end() - 1, indices.begin(), std::greater<>{});
  REQUIRE(indices[0] == 255);
}

TEST_CASE("selecting by rank puts NaNs where sort does") {
  std::vector<float> input(100'000);
  for (std::size_t i = 0; i < input.size(); ++i) input[i] = i % 10 == 0 ? NAN : static_cast<float>(i * 7919 % 100'003);
  auto ordered = input;
  impel::sort(ordered.begin(), ordered.end());
  for (const std::ptrdiff_t k : {50, 20'000}) {
    CAPTURE(k);
    // Reversed, they are no array, and so no CPU sorts them in vectors.
    auto items = input;
    impel::nth_element(items.rbegin(), items.rbegin() + k, items.rend());
    REQUIRE(items.rbegin()[k] == ordered[k]);
    items = input;
    impel::partial_sort(items.begin(), items.begin() + k, items.end());
    REQUIRE(std::equal(items.begin(), items.begin() + k, ordered.begin()));
    impel::partial_sort_copy(input.begin(), input.end(), items.end() - k, items.end());
    REQUIRE(std::equal(items.end() - k, items.end(), ordered.begin()));
  }
}
