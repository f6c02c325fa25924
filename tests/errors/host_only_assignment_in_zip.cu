// expect: error.*__host__ function.*operator ?=
#include <impel/copy.h>
#include <impel/iterator/zip_iterator.h>

#include <utility>

void copy_both(int* groups, std::pair<int, int>* pairs, int n) {
  const auto first = impel::make_zip_iterator(groups, pairs);
  impel::copy_n(impel::device, first, n, first + n);
}
