// expect: no device system is chosen
#include <impel/device_vector.h>

impel::device_vector<int> items(3);
