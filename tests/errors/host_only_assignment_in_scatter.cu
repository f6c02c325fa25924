// expect: error.*__host__ function.*operator ?=
#include <impel/scatter.h>

#include <utility>

using item = std::pair<int, int>;

void assign(item* first, item* last, const int* map) { impel::scatter(impel::device, first, last, map, last); }
