#include <impel/copy.h>
#include <impel/iterator/counting_iterator.h>
#include <impel/iterator/iterator_adaptor.h>
#include <impel/iterator/retag.h>
#include <impel/type_traits/is_contiguous_iterator.h>
#include <impel/type_traits/unwrap_contiguous_iterator.h>

#include <list>

#include "support/testing.h"

namespace {

using ints = std::vector<int>;

/// Gives each item `times` times. Its constant member makes it impossible to assign.
template <class It>
class repeating : public impel::iterator_adaptor<repeating<It>, It> {
 public:
  using adaptor = impel::iterator_adaptor<repeating<It>, It>;

  IMPEL_HOST_DEVICE repeating(const It& it, int times) : adaptor(it), first_(it), times_(times) {}

 private:
  friend class impel::iterator_core_access;

  IMPEL_HOST_DEVICE typename adaptor::reference dereference() const {
    return *(first_ + (this->base() - first_) / times_);
  }

  const It first_;
  int times_;
};

class squares
    : public impel::iterator_facade<squares, int, impel::any_system_tag, impel::random_access_traversal_tag, int> {
  friend class impel::iterator_core_access;

  IMPEL_HOST_DEVICE int dereference() const { return root_ * root_; }
  IMPEL_HOST_DEVICE bool equal(const squares& other) const { return root_ == other.root_; }
  IMPEL_HOST_DEVICE void increment() { ++root_; }
  IMPEL_HOST_DEVICE void decrement() { --root_; }
  IMPEL_HOST_DEVICE void advance(std::ptrdiff_t n) { root_ += static_cast<int>(n); }
  IMPEL_HOST_DEVICE std::ptrdiff_t distance_to(const squares& other) const { return other.root_ - root_; }

  int root_ = 0;
};

struct wrapped_pointer : impel::iterator_adaptor<wrapped_pointer, int*> {
  using iterator_adaptor::iterator_adaptor;
};

template <class Backend>
struct own_system : impel::backend_policy<Backend, own_system<Backend>> {};

}  // namespace

IMPEL_PROCLAIM_CONTIGUOUS_ITERATOR(wrapped_pointer)

IMPEL_TEST("algorithms take iterators made with iterator_adaptor and iterator_facade") {
  auto items = test::upload<TestType>(ints{1, 2, 3, 0, 0});
  test::vector<TestType, int> out(5);
  const repeating repeated(items.begin(), 2);
  impel::copy(repeated, repeated + 5, out.begin());
  REQUIRE_ITEMS(out, ints{1, 1, 2, 2, 3});

  const repeating plain(impel::raw_pointer_cast(items.data()), 3);
  impel::copy(test::policy<TestType>, plain + 2, plain + 4, out.begin());
  REQUIRE_ITEMS(out, ints{1, 2, 2, 2, 3});

  STATIC_REQUIRE(std::random_access_iterator<squares>);
  CHECK(std::prev(squares() + 2) == std::next(squares()));
  impel::copy(squares() + 1, squares() + 5, out.begin());
  REQUIRE_ITEMS(out, ints{1, 4, 9, 16, 3});
}

IMPEL_TEST("retag changes an iterator's system and nothing else") {
  using own = own_system<TestType>;
  auto items = test::upload<TestType>(ints{1, 2, 0, 0});
  const auto tagged = impel::retag<own>(items.begin());
  STATIC_REQUIRE(std::is_same_v<impel::iterator_system_t<std::remove_const_t<decltype(tagged)>>, own>);
  STATIC_REQUIRE(impel::is_contiguous_iterator_v<decltype(tagged)>);
  STATIC_REQUIRE(std::is_same_v<decltype(impel::retag<own>(items.data())), impel::pointer<int, own>>);
  STATIC_REQUIRE(std::is_same_v<const decltype(impel::retag<own>(tagged)), decltype(tagged)>);
  impel::copy(tagged, tagged + 2, items.begin() + 2);
  REQUIRE_ITEMS(items, ints{1, 2, 1, 2});

  const auto count = impel::retag<own>(impel::make_counting_iterator(5));
  impel::copy(count, count + 2, impel::reinterpret_tag<own>(impel::raw_pointer_cast(items.data())));
  REQUIRE_ITEMS(items, ints{5, 6, 1, 2});
}

IMPEL_TEST("contiguous iterators unwrap to raw pointers") {
  test::vector<TestType, int> items(3);
  int* const raw = impel::raw_pointer_cast(items.data());
  CHECK(impel::unwrap_contiguous_iterator(items.end()) == raw + 3);
  CHECK(impel::try_unwrap_contiguous_iterator(wrapped_pointer(raw) + 1) == raw + 1);
  STATIC_REQUIRE(std::is_same_v<impel::unwrap_contiguous_iterator_t<ints::const_iterator>, const int*>);
  STATIC_REQUIRE(std::is_same_v<impel::try_unwrap_contiguous_iterator_t<squares>, squares>);
  STATIC_REQUIRE(!impel::is_contiguous_iterator<std::list<int>::iterator>::value);
  STATIC_REQUIRE(!impel::is_contiguous_iterator_v<repeating<int*>>);
  STATIC_REQUIRE(!impel::is_contiguous_iterator_v<std::vector<bool>::iterator>);
}
