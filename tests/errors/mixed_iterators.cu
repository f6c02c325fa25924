// expect: impel::transform: host and device iterators are mixed
#include <impel/device_vector.h>
#include <impel/transform.h>

void negate(const impel::device_vector<int>& in, int* out) {
  impel::transform(in.begin(), in.end(), out, impel::negate<int>{});
}
