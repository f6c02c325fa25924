#include <impel/copy.h>
#include <impel/for_each.h>
#include <impel/iterator/counting_iterator.h>
#include <impel/iterator/discard_iterator.h>
#include <impel/iterator/reverse_iterator.h>
#include <impel/iterator/zip_iterator.h>
#include <impel/zip_function.h>

#include <algorithm>
#include <list>
#include <memory>
#include <string>

#include "support/testing.h"

namespace {

using ints = std::vector<int>;
using strings = std::vector<std::string>;
using counter = impel::counting_iterator<int>;

template <class... Its>
using zip = impel::zip_iterator<impel::tuple<Its...>>;

struct add_into {
  IMPEL_HOST_DEVICE void operator()(int a, int b, int& sum) const { sum = a + b; }
};

}  // namespace

IMPEL_TEST("zip_iterator models the standard's concepts") {
  using It = typename test::vector<TestType, int>::iterator;
  STATIC_REQUIRE(std::sortable<zip<It, It>>);
  STATIC_REQUIRE(std::random_access_iterator<zip<zip<It, counter>, It>>);
  STATIC_REQUIRE(
      std::is_same_v<std::iter_value_t<zip<zip<It, counter>, It>>, impel::tuple<impel::tuple<int, int>, int>>);
  STATIC_REQUIRE(!std::indirectly_writable<zip<It, counter>, impel::tuple<int, int>>);
  STATIC_REQUIRE(std::is_same_v<impel::iterator_system_t<zip<counter, It>>, impel::system_tag<TestType>>);
  STATIC_REQUIRE(std::is_convertible_v<zip<It>, zip<typename test::vector<TestType, int>::const_iterator>>);
}

IMPEL_TEST("host code reads, writes, compares and swaps the items of a zip") {
  auto a = test::upload<TestType>(ints{1, 2, 3}), b = test::upload<TestType>(ints{4, 5, 6});
  const auto it = impel::make_zip_iterator(impel::make_tuple(a.begin(), b.begin()));
  CHECK(impel::get<1>((it + 3).get_iterator_tuple()) == b.end());

  const impel::tuple<int, long> copy = it[1];
  CHECK(copy == impel::make_tuple(2, 5));
  CHECK((it[1] == copy && copy == it[1] && it[0] != it[1] && it[0] < it[1] && copy > it[0]));

  it[0] = impel::make_tuple(7, 8);
  it[1] = it[2];
  impel::get<0>(it[1]) = 0;
  auto [left, right] = it[2];
  right = left;
  impel::swap(it[0], it[2]);
  REQUIRE_ITEMS(a, ints{3, 0, 7});
  REQUIRE_ITEMS(b, ints{3, 6, 8});

  auto pairs = test::upload<TestType>(std::vector<impel::tuple<int, int>>{{10, 20}, {0, 0}});
  it[0] = pairs[0];
  pairs[1] = it[2];
  it[1] = impel::make_pair(30, 40);
  REQUIRE_ITEMS(b, ints{20, 40, 8});
  CHECK(test::download(pairs)[1] == impel::make_tuple(7, 8));
}

IMPEL_TEST("algorithms take nested zips with counted and discarded parts") {
  const auto in = test::upload<TestType>(ints{5, 6, 7});
  test::vector<TestType, int> a(3), b(3);
  const auto from = impel::make_zip_iterator(impel::make_zip_iterator(in.begin(), in.begin()), counter(1));
  const auto to =
      impel::make_zip_iterator(impel::make_zip_iterator(impel::make_discard_iterator(), a.begin()), b.begin());
  CHECK(impel::copy(from, from + 3, to) == to + 3);
  REQUIRE_ITEMS(a, ints{5, 6, 7});
  REQUIRE_ITEMS(b, ints{1, 2, 3});

  const impel::tuple<impel::tuple<int, int>, int> last = from[2];
  CHECK(last == impel::make_tuple(impel::make_tuple(7, 7), 3));
}

IMPEL_TEST("zip_function spreads a tuple over a functor's parameters") {
  auto in = test::upload<TestType>(ints{5, 6, 7});
  test::vector<TestType, int> out(3);
  const impel::zip_iterator it(in.begin(), counter(1), out.begin());
  impel::for_each(it, it + 3, impel::make_zip_function(add_into{}));
  REQUIRE_ITEMS(out, ints{6, 8, 10});

  const auto product = impel::make_zip_function(impel::multiplies<int>{});
  CHECK(product(impel::make_tuple(3, 4)) == 12);
  CHECK(product(*impel::make_zip_iterator(in.begin(), out.begin())) == 30);
  CHECK(product.underlying_function()(2, 5) == 10);
}

TEST_CASE("the standard's algorithms sort and reverse a zip") {
  ints keys{3, 1, 2};
  strings names{"three", "one", "two"};
  const auto it = impel::make_zip_iterator(keys.begin(), names.begin());
  std::sort(it, it + 3);
  CHECK(names == strings{"one", "two", "three"});
  std::ranges::reverse(it, it + 3);
  CHECK(keys == ints{3, 2, 1});
  std::ranges::stable_sort(it, it + 3, {}, [](const auto& items) { return impel::get<1>(items); });
  CHECK(keys == ints{1, 3, 2});
}

TEST_CASE("a zip's items are moved only on request") {
  const std::string text(100, 'x');
  strings from{text}, to(1);
  const auto source = impel::make_zip_iterator(from.begin()), target = impel::make_zip_iterator(to.begin());
  *target = *source;
  impel::tuple<std::string> value = *source;
  value = *source;
  CHECK((from[0] == text && to[0] == text && impel::get<0>(value) == text));

  ints keys{1, 2};
  std::vector<std::unique_ptr<int>> owners(2);
  owners[0] = std::make_unique<int>(7);
  const auto it = impel::make_zip_iterator(keys.begin(), owners.begin());
  STATIC_REQUIRE(std::permutable<std::remove_const_t<decltype(it)>>);
  impel::tuple<int, std::unique_ptr<int>> taken = std::ranges::iter_move(it);
  CHECK(owners[0] == nullptr);
  it[1] = std::move(taken);
  it[0] = std::ranges::iter_move(impel::make_reverse_iterator(it + 2));
  std::ranges::iter_swap(it, it + 1);
  CHECK((owners[0] == nullptr && *owners[1] == 7));
}

TEST_CASE("a zip's reference converts to tuples of references, and swaps items even as an lvalue") {
  ints a{1, 2}, b{3, 4};
  const auto it = impel::make_zip_iterator(a.data(), b.data());
  const impel::tuple<const int&, int&> references = it[1];
  CHECK(&impel::get<0>(references) == &a[1]);

  int x = 0, y = 0;
  impel::tie(x, y) = it[1];
  CHECK((x == 2 && y == 4));

  auto first = it[0], second = it[1];
  using std::swap;
  swap(first, second);
  CHECK((a == ints{2, 1} && b == ints{4, 3}));
#if IMPEL_HAS_LIBCUDACXX
  CHECK(cuda::std::get<1>(*it) == 4);
#else
  CHECK(std::get<1>(*it) == 4);
#endif
}

TEST_CASE("a zip holds lists, inserters and packed bits") {
  const std::list<int> in{0, 5, 0};
  const auto first = impel::make_zip_iterator(in.begin(), in.begin());
  STATIC_REQUIRE(std::bidirectional_iterator<std::remove_const_t<decltype(first)>>);
  ints out;
  std::vector<bool> bits(3);
  impel::copy(first, impel::make_zip_iterator(in.end(), in.end()),
              impel::make_zip_iterator(std::back_inserter(out), bits.begin()));
  CHECK(out == ints{0, 5, 0});
  CHECK(bits == std::vector<bool>{false, true, false});
}
