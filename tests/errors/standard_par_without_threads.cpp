// expect: impel: std::execution::par needs threads
#include <impel/reduce.h>

int sum(const int* first, const int* last) { return impel::reduce(impel::execution::par, first, last); }
