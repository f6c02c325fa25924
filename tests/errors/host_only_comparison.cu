// expect: error.*__host__ function.*operator ?<
#include <impel/sort.h>

struct item {
  int key;
  bool operator<(const item& other) const { return key < other.key; }
};

void order(item* first, item* last) { impel::sort(impel::device, first, last); }
