// `impel::cuda::par`, its tag and the base of its policies.
#pragma once

#include <impel/execution_policy.h>
