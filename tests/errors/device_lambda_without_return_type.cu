// expect: impel: host code cannot see what a __device__ lambda returns
// flags: --extended-lambda
#include <impel/iterator/transform_iterator.h>
#include <impel/reduce.h>

double sum_of_halves(const double* items, int n) {
  const auto halves = impel::make_transform_iterator(items, [] __device__(double x) { return x / 2; });
  return impel::reduce(impel::device, halves, halves + n);
}
