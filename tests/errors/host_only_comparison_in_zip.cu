// expect: error.*__host__ function.*operator ?<
#include <impel/iterator/zip_iterator.h>
#include <impel/sort.h>

struct item {
  int key;
  bool operator<(const item& other) const { return key < other.key; }
};

void order(int* groups, item* items, int n) {
  const auto first = impel::make_zip_iterator(groups, items);
  impel::sort(impel::device, first, first + n);
}
