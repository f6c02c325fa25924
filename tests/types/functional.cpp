#include <impel/extrema.h>
#include <impel/for_each.h>
#include <impel/functional.h>
#include <impel/iterator/counting_iterator.h>
#include <impel/pair.h>
#include <impel/swap.h>
#include <impel/transform.h>
#include <impel/tuple.h>
#include <impel/type_traits/logical_metafunctions.h>

#include <string>

#include "support/testing.h"

namespace {

using ints = std::vector<int>;
using impel::placeholders::_1;
using impel::placeholders::_10;
using impel::placeholders::_2;

struct is_odd {
  IMPEL_HOST_DEVICE bool operator()(int x) const { return x % 2 != 0; }
};

/// Uses placeholders in code that a GPU runs.
struct one_more {
  IMPEL_HOST_DEVICE int operator()(int x) const { return (_1 + 1)(x); }
};

struct counts_swaps {
  std::string name;
  int swaps = 0;

  friend void swap(counts_swaps& a, counts_swaps& b) noexcept {
    a.name.swap(b.name);
    ++a.swaps;
  }
};

}  // namespace

TEST_CASE("placeholders have the operators of their operands") {
#define CHECK_BINARY(op)                 \
  CHECK((_1 op _2)(13, 3) == (13 op 3)); \
  CHECK((_1 op 3)(13) == (13 op 3));     \
  CHECK((13 op _2)(0, 3) == (13 op 3))
#define CHECK_UPDATE(op)                             \
  {                                                  \
    int actual = 13, expected = 13;                  \
    CHECK((_1 op _2)(actual, 3) == (expected op 3)); \
    CHECK(actual == expected);                       \
  }
  // clang-format off
  CHECK_BINARY(+); CHECK_BINARY(-); CHECK_BINARY(*); CHECK_BINARY(/); CHECK_BINARY(%);
  CHECK_BINARY(==); CHECK_BINARY(!=); CHECK_BINARY(<); CHECK_BINARY(>); CHECK_BINARY(<=); CHECK_BINARY(>=);
  CHECK_BINARY(&); CHECK_BINARY(|); CHECK_BINARY(^); CHECK_BINARY(<<); CHECK_BINARY(>>);
  CHECK_UPDATE(=) CHECK_UPDATE(+=) CHECK_UPDATE(-=) CHECK_UPDATE(*=) CHECK_UPDATE(/=) CHECK_UPDATE(%=)
  CHECK_UPDATE(&=) CHECK_UPDATE(|=) CHECK_UPDATE(^=) CHECK_UPDATE(<<=) CHECK_UPDATE(>>=)
  // clang-format on
#undef CHECK_BINARY
#undef CHECK_UPDATE

          CHECK((-_1)(4) == -4);
  CHECK((+_1)('a') == 97);
  CHECK((~_1)(4) == ~4);
  CHECK((!_1)(0));
  CHECK((_1 < 5)(4U));
  CHECK_FALSE((_1 != 0 && 10 / _1 > 2)(0));
  CHECK((_1 == 0 || _2)(1, true));
  CHECK((_10 - _1)(1, 2, 3, 4, 5, 6, 7, 8, 9, 20) == 19);
#ifndef __NVCC__  // It warns about a std::string in code that a device could run too.
  CHECK((_1 + _1 + "!")(std::string("ab")) == "abab!");
#endif
  STATIC_REQUIRE(!std::is_invocable_v<decltype(_1 + _2), int>);

  int x = 5;
  CHECK((_1++)(x) == 5);
  CHECK((++_1)(x) == 7);
  CHECK((_1--)(x) == 7);
  CHECK((--_1)(x) == 5);
}

IMPEL_TEST("algorithms take placeholder expressions and negated predicates") {
  auto x = test::upload<TestType>(ints{1, 2, 3}), y = test::upload<TestType>(ints{10, 20, 30});
  impel::transform(x.begin(), x.end(), y.begin(), y.begin(), 2 * _1 + _2);
  impel::for_each(y.begin(), y.end(), _1 -= 2);
  REQUIRE_ITEMS(y, ints{10, 22, 34});
  impel::transform(x.begin(), x.end(), y.begin(), one_more{});
  REQUIRE_ITEMS(y, ints{2, 3, 4});
  impel::transform(x.begin(), x.end(), y.begin(), impel::not_fn(is_odd{}));
  REQUIRE_ITEMS(y, ints{0, 1, 0});

  CHECK(impel::not_fn(is_odd{})(x[1]));
  CHECK((_1 * _2)(x[1], x[2]) == 6);
}

TEST_CASE("the functors that the standard lacks") {
  CHECK(impel::square<int>{}(-3) == 9);
  CHECK(impel::square<>{}(1.5) == 2.25);
  CHECK(impel::project1st<>{}(1, 'b') == 1);
  CHECK(impel::project2nd<int, int>{}(1, 2.5) == 2);
  CHECK(impel::minimum<>{}(2, 1.5) == 1.5);
  CHECK(impel::maximum<int>{}(2, 7) == 7);
  CHECK(impel::not1(is_odd{})(2));
  CHECK_FALSE(impel::not2(impel::less<int>{})(1, 2));
  CHECK(impel::binary_negate<impel::less<int>>(impel::less<int>{})(2, 2));
  STATIC_REQUIRE(std::is_same_v<impel::binary_function<int, char, long>::second_argument_type, char>);
  STATIC_REQUIRE(impel::conjunction_v<std::true_type, impel::negation<impel::disjunction<>>>);
}

TEST_CASE("min and max return the first of two equal values") {
  const int a = 1, b = 1, c = 2;
  CHECK(&impel::min(a, b) == &a);
  CHECK(&impel::max(a, b) == &a);
  CHECK(&impel::min(c, a) == &a);
  CHECK(&impel::max(a, c) == &c);
  CHECK(&impel::min(a, c, impel::greater<>{}) == &c);
  CHECK(&impel::max(c, a, impel::greater<>{}) == &a);
}

TEST_CASE("swap exchanges values and arrays, and defers to a type's own") {
  int left[2] = {1, 2}, right[2] = {3, 4};
  impel::swap(left, right);
  CHECK((left[0] == 3 && left[1] == 4 && right[1] == 2));

  counts_swaps a{"a"}, b{"b"};
  impel::swap(a, b);
  CHECK((a.name == "b" && a.swaps == 1));

  impel::counting_iterator<int> one(1), two(2);
  using std::swap;
  swap(one, two);
  CHECK(*one == 2);
}

TEST_CASE("tuples and pairs bind, compare and convert") {
  const auto [number, letter] = impel::make_tuple(1, 'a');
  CHECK(impel::make_tuple(number, letter) < impel::make_tuple(1, 'b'));
  STATIC_REQUIRE(impel::tuple_size<impel::pair<int, char>>::value == 2);
  STATIC_REQUIRE(std::is_same_v<impel::tuple_element<1, impel::tuple<int, char>>::type, char>);

  const impel::pair<int, int> ours = std::make_pair(1, 2);
  const std::pair<int, int> theirs = ours;
  CHECK((impel::get<1>(ours) == 2 && theirs.first == 1));
}
