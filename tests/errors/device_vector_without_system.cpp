// expect: impel: no device system is chosen; define IMPEL_DEVICE_SYSTEM
#include <impel/device_vector.h>

impel::device_vector<int> items(10);
