// The paths of the GPU's sample sort that ordinary tests are too short or too well behaved to reach.
#include <impel/device_vector.h>
#include <impel/sort.h>

#include "algorithms/ordering_items.h"
#include "support/distributions.h"

namespace {

using namespace test::ordering;
namespace gpu = impel::detail::gpu;

/// Large enough for the fewest ways a level.
struct item {
  int key, position, padding[3];

  bool operator==(const item&) const = default;
};

enum class rule { strict, or_equal, random };

/// Counts the calls that get something that is not an item.
struct item_less {
  rule how;
  int* strays;

  __device__ bool operator()(const item& a, const item& b) const {
    if (a.padding[2] != ~a.position || b.padding[2] != ~b.position) atomicAdd(strays, 1);
    if (how == rule::random) return (static_cast<unsigned>(a.position) * 2'654'435'761U + b.position) % 7 < 3;
    return how == rule::strict ? a.key < b.key : a.key <= b.key;
  }
};

/// Small blocks give many levels, and a poor sample gives many buckets that are too large for a block.
struct cramped_tuning {
  struct divide {
    __host__ __device__ constexpr gpu::tile_tuning operator()(gpu::architecture /*built_for*/) const { return {64, 4}; }
  };
  struct finish {
    __host__ __device__ constexpr gpu::tile_tuning operator()(gpu::architecture /*built_for*/) const {
      return {128, 1};
    }
  };
  static constexpr int samples_per_bucket = 1;
};

std::vector<item> make_items(test::distribution kind, std::ptrdiff_t n) {
  const test::key_source source{kind, static_cast<std::uint64_t>(n)};
  std::vector<item> items;
  items.reserve(n);
  for (int i = 0; i < n; ++i) items.push_back({static_cast<int>(source.bits(i, 31)), i, {0, 0, ~i}});
  return items;
}

/// Sorts the first `count` items, a number that only the device is told.
std::vector<item> cramped_sort(const std::vector<item>& items, std::ptrdiff_t count, rule how,
                               std::ptrdiff_t only_rank = gpu::every_rank) {
  impel::device_vector<item> on_device(items);
  impel::device_vector<int> numbers(ints{static_cast<int>(count), 0});
  const int* const length = impel::raw_pointer_cast(numbers.data());
  gpu::sample_sort<cramped_tuning>(impel::detail::context_of(impel::cuda::par),
                                   impel::raw_pointer_cast(on_device.data()),
                                   impel::detail::deferred_length<int>{length, std::ssize(items)},
                                   item_less{how, impel::raw_pointer_cast(numbers.data()) + 1}, only_rank);
  REQUIRE(test::download(numbers)[1] == 0);
  return test::download(on_device);
}

bool by_key(const item& a, const item& b) { return a.key < b.key; }
bool by_position(const item& a, const item& b) { return a.position < b.position; }

/// One, two and three levels, unless the lengths are capped.
offsets level_lengths() {
  if (std::ranges::max(test::lengths()) < 150'000) return {129, 3000, 12'001};
  return {129, 3000, 40'001, 1'000'003};
}

constexpr test::distribution kinds[] = {test::distribution::uniform, test::distribution::zipf,
                                        test::distribution::few_distinct, test::distribution::nearly_sorted,
                                        test::distribution::reversed};

}  // namespace

TEST_CASE("the sample sort is stable through many levels and oversized buckets") {
  for (const std::ptrdiff_t n : level_lengths()) {
    for (const test::distribution kind : kinds) {
      CAPTURE(n, test::name_of(kind));
      const std::vector<item> items = make_items(kind, n);
      REQUIRE_SAME(cramped_sort(items, n, rule::strict), sorted(items, by_key));
    }
  }
}

TEST_CASE("the sample sort takes a length far below its bound") {
  for (const std::ptrdiff_t n : level_lengths()) {
    const std::vector<item> items = make_items(test::distribution::zipf, n);
    for (const std::ptrdiff_t count : offsets{0, 1, 2, 100, n / 3}) {
      CAPTURE(n, count);
      std::vector<item> expected = items;
      std::stable_sort(expected.begin(), expected.begin() + count, by_key);
      REQUIRE_SAME(cramped_sort(items, count, rule::strict), expected);
    }
  }
}

TEST_CASE("a selection through many levels finds its rank, and repeats") {
  for (const std::ptrdiff_t n : level_lengths()) {
    for (const test::distribution kind : {test::distribution::uniform, test::distribution::zipf}) {
      const std::vector<item> items = make_items(kind, n), expected = sorted(items, by_key);
      for (const std::ptrdiff_t k : offsets{0, n / 3, n - 1}) {
        CAPTURE(n, test::name_of(kind), k);
        const std::vector<item> result = cramped_sort(items, n, rule::strict, k);
        const int key = expected[k].key;
        REQUIRE(result[k].key == key);
        REQUIRE(std::all_of(result.begin(), result.begin() + k, [&](const item& x) { return x.key <= key; }));
        REQUIRE(std::all_of(result.begin() + k, result.end(), [&](const item& x) { return x.key >= key; }));
        REQUIRE_SAME(cramped_sort(items, n, rule::strict, k), result);
        if (k == 0) REQUIRE_SAME(sorted(result, by_position), items);
      }
    }
  }
}

TEST_CASE("the sample sort ends, and shows only items to a comparator that is no strict weak order") {
  for (const std::ptrdiff_t n : offsets{100, 3000, level_lengths()[2]}) {
    CAPTURE(n);
    const std::vector<item> items = make_items(test::distribution::few_distinct, n);
    const std::vector<item> result = cramped_sort(items, n, rule::or_equal);
    REQUIRE(std::ranges::is_sorted(result, by_key));
    REQUIRE_SAME(sorted(result, by_position), items);
    REQUIRE(std::ranges::all_of(cramped_sort(items, n, rule::random),
                                [&](const item& x) { return x == items.at(x.position); }));
  }
}
