// The select kernel does this step too.
#pragma once

#include <impel/cuda/select.cuh>
