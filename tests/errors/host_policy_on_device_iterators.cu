// expect: impel: a host policy was given device iterators
#include <impel/device_vector.h>
#include <impel/reduce.h>

int sum(const impel::device_vector<int>& items) { return impel::reduce(impel::host, items.begin(), items.end()); }
