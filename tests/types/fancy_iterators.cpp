#include <impel/advance.h>
#include <impel/copy.h>
#include <impel/distance.h>
#include <impel/functional.h>
#include <impel/iterator/constant_iterator.h>
#include <impel/iterator/counting_iterator.h>
#include <impel/iterator/discard_iterator.h>
#include <impel/iterator/offset_iterator.h>
#include <impel/iterator/permutation_iterator.h>
#include <impel/iterator/reverse_iterator.h>
#include <impel/iterator/strided_iterator.h>
#include <impel/iterator/tabulate_output_iterator.h>
#include <impel/iterator/transform_input_output_iterator.h>
#include <impel/iterator/transform_iterator.h>
#include <impel/iterator/transform_output_iterator.h>
#include <impel/iterator/zip_iterator.h>
#include <impel/transform.h>

#include <algorithm>
#include <cstdint>
#include <list>

#include "support/testing.h"

namespace {

using ints = std::vector<int>;
using counter = impel::counting_iterator<int>;

struct twice {
  IMPEL_HOST_DEVICE int operator()(int x) const { return 2 * x; }
};
struct halve {
  IMPEL_HOST_DEVICE int operator()(int x) const { return x / 2; }
};

struct point {
  int x, y;
  bool operator==(const point&) const = default;
};
struct y_of {
  IMPEL_HOST_DEVICE int& operator()(point& p) const { return p.y; }
};

struct store_shifted {
  int* out;
  IMPEL_HOST_DEVICE void operator()(std::ptrdiff_t i, int value) const { out[i + 1] = value; }
};

struct old_style_negate : impel::unary_function<int, long> {
  int operator()(int& x) const { return -x; }
};

struct add_elements {
  template <class Tuple>
  IMPEL_HOST_DEVICE int operator()(const Tuple& items) const {
    return impel::get<0>(items) + impel::get<1>(items);
  }
};

template <class It>
using lowered = decltype(impel::detail::lower<impel::space::host>(std::declval<It>()));

template <class It>
constexpr bool lowers_well = std::is_same_v<lowered<It>, lowered<lowered<It>>> &&
                             std::is_same_v<impel::iterator_value_t<It>, impel::iterator_value_t<lowered<It>>> &&
                             !impel::detail::wrapped_reference<std::iter_reference_t<lowered<It>>>;

template <class... Its>
constexpr bool read_well = ((std::random_access_iterator<Its> && std::semiregular<Its> && lowers_well<Its>) && ...);

template <class... Its>
constexpr bool write_well = ((std::output_iterator<Its, int> && std::semiregular<Its> && lowers_well<Its>) && ...);

}  // namespace

IMPEL_TEST("fancy iterators model the standard's concepts") {
  using It = typename test::vector<TestType, int>::iterator;
  using permuted = impel::permutation_iterator<It, It>;
  using strided = impel::strided_iterator<It, impel::runtime_value<int>>;
  using two_way = impel::transform_input_output_iterator<halve, twice, It>;

  STATIC_REQUIRE(read_well<counter, impel::constant_iterator<int>, impel::transform_iterator<twice, It>, permuted,
                           impel::reverse_iterator<It>, strided, impel::offset_iterator<It>,
                           impel::offset_iterator<It, It>, two_way, std::reverse_iterator<It>>);
  STATIC_REQUIRE(
      write_well<impel::discard_iterator<>, permuted, impel::reverse_iterator<It>, strided, two_way,
                 impel::transform_output_iterator<twice, It>, impel::tabulate_output_iterator<store_shifted>>);
  STATIC_REQUIRE(
      std::is_same_v<impel::iterator_system_t<impel::permutation_iterator<It, counter>>, impel::system_tag<TestType>>);
  STATIC_REQUIRE(std::is_same_v<lowered<permuted>, impel::permutation_iterator<int*, int*>>);
}

TEST_CASE("counting_iterator measures distances that its type cannot hold") {
  constexpr std::ptrdiff_t huge = (std::ptrdiff_t{1} << 32) + 5;
  const impel::counting_iterator<std::uint8_t> byte(250);
  CHECK((byte + 256) - byte == 256);
  CHECK(byte + 256 != byte);
  CHECK(byte[10] == 4);
  CHECK(impel::counting_iterator<std::uint8_t>(10) - byte == -240);
  CHECK(impel::make_counting_iterator(0U) - impel::make_counting_iterator(4'000'000'000U) == -4'000'000'000);
  CHECK(impel::make_counting_iterator(std::size_t{2}) < impel::make_counting_iterator(std::size_t{huge}));
  CHECK(counter(INT32_MAX) - counter(INT32_MIN) == 4'294'967'295);
  CHECK((counter(0) + huge) - counter(0) == huge);
  CHECK(counter(0) + 7 == counter(7));
  CHECK((counter(3) + 2).base() == 5);
  CHECK(*counter() == 0);
}

TEST_CASE("counting_iterator counts floats, strides and other iterators") {
  const auto from_half = impel::make_counting_iterator(0.5F);
  CHECK(from_half[3] == 3.5F);
  CHECK(impel::make_counting_iterator(3.2F) - from_half == 3);
  CHECK((from_half + 20'000'001) - from_half == 20'000'001);

  const auto down = impel::make_counting_iterator(10U, -3);
  CHECK(std::vector<unsigned>(down, impel::make_counting_iterator(1U, -3)) == std::vector<unsigned>{10, 7, 4});
  CHECK(impel::make_counting_iterator<5>(1)[2] == 11);
  CHECK(impel::make_counting_iterator(1.0, 0.25)[3] == 1.75);
  const auto still = impel::make_counting_iterator(9, 0);
  CHECK(ints(still, still + 2) == ints{9, 9});

  std::list<int> items{4, 5};
  auto position = impel::make_counting_iterator(items.begin());
  STATIC_REQUIRE(std::bidirectional_iterator<decltype(position)>);
  CHECK(**++position == 5);
  CHECK(++position == impel::make_counting_iterator(items.end()));
}

IMPEL_TEST("generated iterators feed and measure an algorithm") {
  test::vector<TestType, int> out(4);
  impel::copy(counter(-1), counter(3), out.begin());
  REQUIRE_ITEMS(out, ints{-1, 0, 1, 2});

  const auto sevens = impel::make_constant_iterator(7);
  impel::copy(sevens, impel::make_constant_iterator(7) + 3, out.begin());
  REQUIRE_ITEMS(out, ints{7, 7, 7, 2});
  CHECK(sevens.value() == 7);
  CHECK(impel::make_constant_iterator(7, 9) - impel::make_constant_iterator(7, 2) == 7);

  CHECK(impel::copy(out.begin(), out.end(), impel::make_discard_iterator(1)) == impel::make_discard_iterator(5));
}

IMPEL_TEST("transform_iterator applies its functor in algorithms and in host code") {
  const auto in = test::upload<TestType>(ints{1, 2, 3});
  test::vector<TestType, int> out(3);
  const auto doubled = impel::make_transform_iterator(in.begin(), twice{});
  impel::copy(doubled, doubled + 3, out.begin());
  REQUIRE_ITEMS(out, ints{2, 4, 6});

  CHECK(doubled[2] == 6);
  CHECK(doubled.functor()(4) == 8);
  CHECK((doubled + 3).base() == in.end());
  CHECK(impel::make_transform_iterator(doubled, std::negate<>{})[1] == -4);
  CHECK(impel::make_transform_iterator(impel::make_zip_iterator(in.begin(), out.begin()), add_elements{})[2] == 9);

  const auto same = impel::make_transform_iterator(impel::make_zip_iterator(in.begin(), counter(5)), std::identity{});
  STATIC_REQUIRE(std::is_same_v<decltype(*same), impel::tuple<int, int>>);
  CHECK(same[1] == impel::make_tuple(2, 6));
}

IMPEL_TEST("algorithms write through a functor that returns a reference") {
  auto points = test::upload<TestType>(std::vector<point>{{1, 2}, {3, 4}});
  const auto ys = impel::make_transform_iterator(points.begin(), y_of{});
  impel::copy(counter(8), counter(10), ys);
  REQUIRE_ITEMS(points, std::vector<point>{{1, 8}, {3, 9}});
  STATIC_REQUIRE(std::is_same_v<decltype(*ys), int>);
  CHECK(ys[1] == 9);
}

TEST_CASE("transform_iterator chooses its types and can be assigned") {
  ints items{1, 2, 3};
  STATIC_REQUIRE(std::is_same_v<impel::transform_iterator<twice, int*, double>::value_type, double>);
  STATIC_REQUIRE(std::is_same_v<impel::transform_iterator<twice, int*, impel::use_default, char>::value_type, char>);
  STATIC_REQUIRE(std::is_same_v<impel::transform_iterator<y_of, point*>::reference, int&>);
  STATIC_REQUIRE(std::is_same_v<impel::transform_iterator<impel::identity<>, counter>::reference, int>);
  STATIC_REQUIRE(std::is_same_v<impel::transform_iterator<old_style_negate, counter>::value_type, long>);
  CHECK(impel::make_transform_iterator(counter(0), old_style_negate{})[4] == -4);
  CHECK(impel::make_transform_iterator(items.begin(), impel::identity<double>{})[1] == 2.0);

  const auto times = [&](int factor) {
    return impel::make_transform_iterator(items.begin(), [factor](int x) { return factor * x; });
  };
  auto it = times(2);
  it = times(10);
  CHECK(*std::ranges::lower_bound(it, it + 3, 15) == 20);

  const impel::transform_iterator<twice, const int*> converted = impel::transform_iterator<twice, int*>(items.data());
  CHECK(converted[2] == 6);
}

IMPEL_TEST("permutation_iterator gathers and scatters") {
  auto items = test::upload<TestType>(ints{10, 11, 12, 13});
  auto indices = test::upload<TestType>(ints{3, 0, 2});
  test::vector<TestType, int> out(3);
  const auto picked = impel::make_permutation_iterator(items.begin(), indices.begin());
  impel::copy(picked, impel::make_permutation_iterator(items.begin(), indices.end()), out.begin());
  REQUIRE_ITEMS(out, ints{13, 10, 12});
  impel::copy(counter(0), counter(3), picked);
  picked[2] = 7;
  REQUIRE_ITEMS(items, ints{1, 11, 7, 0});
}

IMPEL_TEST("reverse and move iterators work, be they impel's or the standard's") {
  auto items = test::upload<TestType>(ints{1, 2, 3});
  test::vector<TestType, int> out(3);
  const auto first = impel::make_reverse_iterator(items.end()), last = impel::make_reverse_iterator(items.begin());
  CHECK(first < last);
  CHECK(first[2] == 1);
  impel::copy(first, last, out.begin());
  REQUIRE_ITEMS(out, ints{3, 2, 1});
#ifdef __NVCC__
  // nvcc warns, beyond the reach of any pragma, wherever a std::reverse_iterator is passed by value.
  const auto backwards = impel::detail::lower<impel::space::device>(std::make_reverse_iterator(out.end()));
#else
  const auto backwards = std::make_reverse_iterator(out.end());
#endif
  impel::transform(test::policy<TestType>, backwards, backwards + 2, items.begin() + 1, impel::identity<>{});
  REQUIRE_ITEMS(items, ints{1, 1, 2});
  impel::copy(std::make_move_iterator(items.begin()), std::make_move_iterator(items.end()), out.begin());
  REQUIRE_ITEMS(out, ints{1, 1, 2});
}

IMPEL_TEST("strided_iterator takes strides of any sign") {
  auto items = test::upload<TestType>(ints{0, 1, 2, 3, 4, 5, 6});
  test::vector<TestType, int> out(3);
  for (const int stride : {-2, 0, 1}) {
    const auto it = impel::make_strided_iterator(items.begin() + 4, stride);
    impel::copy(it + 1, it + 3, out.begin());
    REQUIRE_ITEMS(out, ints{4 + stride, 4 + 2 * stride, 0});
    CHECK(it.stride() == stride);
  }
  const auto thirds = impel::make_strided_iterator<3>(items.begin());
  CHECK(impel::make_strided_iterator<3>(items.begin() + 6) - thirds == 2);
  CHECK((thirds + 1).base() == items.begin() + 3);
}

IMPEL_TEST("offset_iterator shifts by a number or by one in memory") {
  auto items = test::upload<TestType>(ints{0, 1, 2, 3, 4});
  test::vector<TestType, int> out(2), offset(1);
  auto by_number = impel::offset_iterator(items.begin(), 1);
  ++by_number;
  CHECK(by_number.offset() == 2);
  impel::copy(by_number, by_number + 2, out.begin());
  REQUIRE_ITEMS(out, ints{2, 3});

  const auto by_memory = impel::offset_iterator(items.begin(), offset.begin());
  offset[0] = 3;
  impel::copy(by_memory, by_memory + 2, out.begin());
  REQUIRE_ITEMS(out, ints{3, 4});
  CHECK(by_memory[1] == 4);
}

IMPEL_TEST("output iterators apply their functors") {
  test::vector<TestType, int> out(4);
  const auto doubling = impel::make_transform_output_iterator(out.begin(), twice{});
  CHECK(impel::copy(counter(1), counter(4), doubling).base() == out.begin() + 3);
  doubling[3] = out[2];
  REQUIRE_ITEMS(out, ints{2, 4, 6, 12});

  const auto shifting = impel::make_tabulate_output_iterator(store_shifted{impel::raw_pointer_cast(out.data())});
  impel::copy(test::policy<TestType>, counter(7), counter(9), shifting + 1);
  REQUIRE_ITEMS(out, ints{2, 4, 7, 8});
}

IMPEL_TEST("transform_input_output_iterator converts both ways") {
  auto stored = test::upload<TestType>(ints{20, 40, 0, 0});
  const auto it = impel::make_transform_input_output_iterator(stored.begin(), halve{}, twice{});
  CHECK(it[1] == 20);
  impel::copy(it, it + 2, it + 2);
  it[0] = 3;
  swap(it[0], it[1]);
  REQUIRE_ITEMS(stored, ints{40, 6, 20, 40});
}

TEST_CASE("transform_output_iterator wraps the standard's inserters") {
  const ints in{1, 2, 3, 4, 5};
  ints out{0};
  impel::copy(in.begin(), in.begin() + 2, impel::make_transform_output_iterator(std::back_inserter(out), twice{}));
  impel::copy(in.begin(), in.end(), impel::make_transform_output_iterator(std::inserter(out, out.begin()), halve{}));
  CHECK(out == ints{0, 1, 1, 2, 2, 0, 2, 4});
}

TEST_CASE("advance, next, prev and distance suit every kind of iterator") {
  const std::list<int> items{1, 2, 3, 4};
  auto it = items.begin();
  impel::advance(it, 3U);
  CHECK(*it == 4);
  impel::advance(it, -2);
  CHECK(*it == 2);
  CHECK(*impel::next(it) == 3);
  CHECK(*impel::prev(items.end(), 4) == 1);
  CHECK(impel::distance(it, items.end()) == 3);
  CHECK(impel::distance(impel::next(counter(0), 9), impel::prev(counter(0))) == -10);
}
