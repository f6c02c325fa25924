// expect: impel: this call needs a CUDA kernel, so nvcc must compile this file
// flags: -DIMPEL_DEVICE_SYSTEM=IMPEL_DEVICE_SYSTEM_CUDA
#include <impel/device_vector.h>
#include <impel/reduce.h>

int sum(const impel::device_vector<int>& items) { return impel::reduce(items.begin(), items.end()); }
