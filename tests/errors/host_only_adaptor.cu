// expect: error.*__host__ function.*dereference
#include <impel/iterator/iterator_adaptor.h>
#include <impel/reduce.h>

class following : public impel::iterator_adaptor<following, const int*> {
 public:
  using iterator_adaptor::iterator_adaptor;

 private:
  friend class impel::iterator_core_access;
  const int& dereference() const { return base()[1]; }
};

int sum(following first, following last) { return impel::reduce(impel::device, first, last); }
