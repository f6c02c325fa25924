// expect: impel: a host policy was given device iterators
// flags: -Xcompiler -fopenmp
#include <impel/device_vector.h>
#include <impel/reduce.h>

int sum(const impel::device_vector<int>& items) {
  return impel::reduce(impel::execution::par, items.begin(), items.end());
}
