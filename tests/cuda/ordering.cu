// The reordering algorithms with what only CUDA has: __device__ lambdas, and callers that are kernels.
#include <impel/binary_search.h>
#include <impel/device_vector.h>
#include <impel/merge.h>
#include <impel/partition.h>
#include <impel/random.h>
#include <impel/remove.h>
#include <impel/reverse.h>
#include <impel/set_operations.h>
#include <impel/shuffle.h>
#include <impel/sort.h>
#include <impel/unique.h>

#include "algorithms/ordering_items.h"

using namespace test::ordering;

namespace {

/// Takes 100 items through a series of algorithms, with 100 more as room. Which equal items go where never shows.
IMPEL_HOST_DEVICE void reorder_in_one_thread(int* first) {
  const auto seq = impel::seq;
  int *const middle = first + 40, *const last = first + 100;
  impel::nth_element(seq, first, middle, last);
  impel::partial_sort(seq, first, middle, middle);
  int* const odd_end = impel::partition(seq, middle, last, key_is_odd{});
  impel::sort(seq, middle, odd_end);
  impel::sort(seq, odd_end, last);
  impel::inplace_merge(seq, middle, odd_end, last);
  impel::partial_sort_copy(seq, first, last, last, last + 2);
  last[2] = static_cast<int>(impel::lower_bound(seq, first, last, 2 * tags) - first);
  last[3] = impel::includes(seq, first, last, middle, last);
  impel::set_symmetric_difference(seq, first, middle, first + 30, middle + 10, last + 4, key_less{});
  impel::shuffle(seq, first, last, impel::default_random_engine(3));
  impel::rotate(seq, first, middle, last);
  impel::stable_partition(seq, first, middle, key_is_odd{});
  impel::shift_right(seq, first, last, 3);
  int* const heads_end = impel::unique(seq, first + 3, last, key_equal{});
  for (int* item = first; item != last; ++item) {
    if (item < first + 3 || item >= heads_end) *item = 0;
  }
}

__global__ void reorder_in_kernel(int* items) { reorder_in_one_thread(items); }

/// The objects that device code has made and not yet destroyed.
__device__ int alive = 0;

__host__ __device__ void count_objects([[maybe_unused]] int change) {
#ifdef __CUDA_ARCH__
  atomicAdd(&alive, change);
#endif
}

struct counted {
  int item;

  __host__ __device__ explicit counted(int value) : item(value) { count_objects(1); }
  __host__ __device__ counted(const counted& other) : counted(other.item) {}
  counted& operator=(const counted&) = default;
  __host__ __device__ ~counted() { count_objects(-1); }
  __host__ __device__ operator int() const { return item; }
};

int count_alive() {
  int count = 0;
  REQUIRE(cudaMemcpyFromSymbol(&count, alive, sizeof(count)) == cudaSuccess);
  return count;
}

}  // namespace

TEST_CASE("a kernel reorders items as the host does") {
  ints expected = tagged_items(200, 5);
  impel::device_vector<int> items(expected);
  reorder_in_kernel<<<1, 1>>>(impel::raw_pointer_cast(items.data()));
  reorder_in_one_thread(expected.data());
  REQUIRE_ITEMS(items, expected);
}

TEST_CASE("the reordering algorithms take __device__ lambdas") {
  const auto descending = [] __device__(int a, int b) { return a > b; };
  const auto is_big = [] __device__(int item) { return item > 2; };
  impel::device_vector<int> keys(ints{1, 4, 2, 4, 3}), values(numbers(5));
  impel::sort_by_key(keys.begin(), keys.end(), values.begin(), descending);
  REQUIRE_ITEMS(values, (ints{1, 3, 4, 2, 0}));
  REQUIRE(impel::is_sorted(keys.begin(), keys.end(), descending));
  REQUIRE(impel::lower_bound(keys.begin(), keys.end(), 3, descending) == keys.begin() + 2);
  REQUIRE(impel::partition_point(keys.begin(), keys.end(), is_big) == keys.begin() + 3);
  impel::upper_bound(keys.begin(), keys.end(), keys.begin(), keys.end(), values.begin(), descending);
  REQUIRE_ITEMS(values, (ints{2, 2, 3, 4, 5}));
  auto end = impel::unique(keys.begin(), keys.end(), [] __device__(int a, int b) { return a == b; });
  REQUIRE_ITEMS(keys.begin(), end, (ints{4, 3, 2, 1}));
  end = impel::remove_if(keys.begin(), end, is_big);
  REQUIRE_ITEMS(keys.begin(), end, (ints{2, 1}));
}

TEST_CASE("temporary items on the device are constructed and destroyed") {
  ints expected = tagged_items(4097, 5);
  impel::device_vector<int> plain(expected);
  impel::device_vector<counted> items(plain.begin(), plain.end());
  const int before = count_alive();
  impel::shuffle(items.begin(), items.end(), impel::default_random_engine(3));
  impel::stable_partition(items.begin(), items.end(), key_is_odd{});
  REQUIRE(count_alive() == before);

  impel::shuffle(expected.begin(), expected.end(), impel::default_random_engine(3));
  std::stable_partition(expected.begin(), expected.end(), key_is_odd{});
  impel::copy(items.begin(), items.end(), plain.begin());
  REQUIRE_ITEMS(plain, expected);
}

TEST_CASE("zips are reordered as one range") {
  const ints input = tagged_items(4097, 5);
  impel::device_vector<int> keys(input), values(complements(input));
  const auto first = impel::make_zip_iterator(keys.begin(), values.begin()), last = first + 4097;
  impel::shuffle(first, last, impel::default_random_engine(3));
  impel::partition(first, last, keys.begin(), key_is_odd{});
  impel::reverse(first, last);
  impel::sort(first, last);
  REQUIRE_ITEMS(keys, sorted(input));
  REQUIRE_ITEMS(values, complements(sorted(input)));
}
