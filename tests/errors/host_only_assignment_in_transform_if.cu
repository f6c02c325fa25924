// expect: error.*__host__ function.*operator ?=
#include <impel/transform.h>

#include <utility>

using item = std::pair<int, int>;

void assign(item* first, item* last, const int* map) {
  impel::transform_if(impel::device, first, last, map, last, impel::identity<>{}, impel::identity<>{});
}
