// expect: impel::retag: the two systems do not share memory
#include <impel/iterator/retag.h>
#include <impel/system/cuda/execution_policy.h>

auto on_device(int* items) { return impel::retag<impel::cuda::tag>(items); }
