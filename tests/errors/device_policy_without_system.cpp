// expect: impel: no device system is chosen; define IMPEL_DEVICE_SYSTEM
#include <impel/reduce.h>

int sum(const int* first, const int* last) { return impel::reduce(impel::device, first, last); }
