#include <impel/device_vector.h>
#include <impel/iterator/counting_iterator.h>
#include <impel/iterator/permutation_iterator.h>
#include <impel/iterator/reverse_iterator.h>
#include <impel/iterator/transform_iterator.h>
#include <impel/iterator/zip_iterator.h>
#include <impel/reduce.h>

#include "support/testing.h"

namespace {

/// Only the item itself, and not a copy of it, has the right address.
struct offset_from {
  const int* origin;
  __host__ __device__ int operator()(const int& item) const { return static_cast<int>(&item - origin); }
};

template <class In, class Out>
__global__ void assign_and_swap(In in, Out out) {
  out[0] = in[0];
  out[1] = in[1];
  impel::swap(out[0], out[1]);
}

double sum_of_halves(const impel::device_vector<double>& items) {
  const auto halves =
      impel::make_transform_iterator(items.begin(), [] __device__(double x) -> double { return x / 2; });
  return impel::reduce(halves, halves + 2);
}

double sum_of_halves_of_named_type(const impel::device_vector<double>& items) {
  auto halve = [] __device__(double x) { return x / 2; };
  const impel::transform_iterator<decltype(halve), decltype(items.begin()), double> halves(items.begin(), halve);
  return impel::reduce(halves, halves + 2);
}

}  // namespace

TEST_CASE("transform_iterator takes a __device__ lambda whose result type is stated") {
  const impel::device_vector<double> items{1.0, 2.0};
  CHECK(sum_of_halves(items) == 1.5);
  CHECK(sum_of_halves_of_named_type(items) == 1.5);
}

TEST_CASE("a user's kernel takes fancy iterators over device vectors") {
  impel::device_vector<int> items{10, 20, 30}, a(2), b(2);
  const auto offsets = impel::make_transform_iterator(impel::make_reverse_iterator(items.end()),
                                                      offset_from{impel::raw_pointer_cast(items.data())});
  const auto picked = impel::make_permutation_iterator(items.begin(), impel::make_counting_iterator(1));
  assign_and_swap<<<1, 1>>>(impel::make_zip_iterator(offsets, picked), impel::make_zip_iterator(a.begin(), b.begin()));
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  REQUIRE_ITEMS(a, std::vector<int>{1, 2});
  REQUIRE_ITEMS(b, std::vector<int>{30, 20});
}
