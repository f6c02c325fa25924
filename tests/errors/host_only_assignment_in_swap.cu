// expect: error.*__host__ function.*operator ?=
#include <impel/swap.h>

#include <utility>

using item = std::pair<int, int>;

void assign(item* first, item* last) { impel::swap_ranges(impel::device, first, last, last); }
