// Element-wise algorithms, searches, reductions and scans with `__device__` lambdas, and inside a kernel.
#include <impel/copy.h>
#include <impel/count.h>
#include <impel/device_vector.h>
#include <impel/extrema.h>
#include <impel/find.h>
#include <impel/for_each.h>
#include <impel/logical.h>
#include <impel/reduce.h>
#include <impel/transform.h>
#include <impel/transform_reduce.h>
#include <impel/transform_scan.h>

#include "support/testing.h"

namespace streaming_test {

__global__ void use_algorithms(int* items, int* copies, int* results) {
  impel::copy(impel::device, items, items + 4, copies);
  impel::inclusive_scan(impel::seq, copies, copies + 4, copies);
  results[0] = impel::reduce(impel::cuda::par, copies, copies + 4);
  results[1] = static_cast<int>(impel::max_element(impel::seq, items, items + 4) - items);
  results[2] = impel::none_of(impel::seq, items, items + 4, impel::logical_not<>{}) ? 1 : 0;
}

// nvcc allows no `__device__` lambda in a function with internal linkage, such as a test case.
void check_lambdas_without_return_types() {
  using doubles = std::vector<double>;
  impel::device_vector<double> items(doubles{1, 2, 3}), out(3);
  const auto half = [] __device__(double x) { return x / 2; };
  const auto is_big = [] __device__(double x) { return x > 1.5; };
  const auto add = [] __device__(double a, double b) { return a + b; };

  impel::transform(items.begin(), items.end(), out.begin(), half);
  impel::for_each(out.begin(), out.end(), [] __device__(double& x) { x += 1; });
  REQUIRE_ITEMS(out, (doubles{1.5, 2, 2.5}));
  REQUIRE(impel::transform_reduce(items.begin(), items.end() - 1, half, 0.0, add) == 1.5);
  REQUIRE(impel::count_if(items.begin(), items.end(), is_big) == 2);
  REQUIRE(impel::find_if(items.begin(), items.end(), is_big) - items.begin() == 1);
  REQUIRE_ITEMS(out.begin(), impel::copy_if(items.begin(), items.end(), out.begin(), is_big), (doubles{2, 3}));
  impel::transform_exclusive_scan(items.begin(), items.end(), out.begin(), 0.0, add, half);
  REQUIRE_ITEMS(out, (doubles{0, 0.5, 1.5}));
}

}  // namespace streaming_test

TEST_CASE("streaming algorithms take __device__ lambdas that state no return type") {
  streaming_test::check_lambdas_without_return_types();
}

TEST_CASE("streaming algorithms run inside a kernel") {
  impel::device_vector<int> items(std::vector<int>{1, 4, 2, 3}), copies(4), results(3);
  streaming_test::use_algorithms<<<1, 1>>>(items.data().get(), copies.data().get(), results.data().get());
  REQUIRE_ITEMS(results, (std::vector<int>{23, 1, 1}));
}
