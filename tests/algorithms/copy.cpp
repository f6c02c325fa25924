#include <impel/copy.h>
#include <impel/iterator/reverse_iterator.h>
#include <impel/uninitialized_copy.h>
#include <impel/uninitialized_fill.h>

#include <algorithm>
#include <iterator>
#include <list>
#include <sstream>

#include "streaming_items.h"

using namespace test::streaming;

namespace {

/// Records what was last done to it.
struct witness {
  enum : int { made = 1, made_from_int, copied, moved, moved_from, destroyed };
  int state;

  IMPEL_HOST_DEVICE witness() : state(made) {}
  IMPEL_HOST_DEVICE explicit witness(int /*value*/) : state(made_from_int) {}
  IMPEL_HOST_DEVICE witness(const witness& /*other*/) : state(copied) {}
  IMPEL_HOST_DEVICE witness(witness&& other) noexcept : state(moved) { other.state = moved_from; }
  witness& operator=(const witness&) = delete;
  IMPEL_HOST_DEVICE witness& operator=(witness&& other) noexcept {
    state = moved;
    other.state = moved_from;
    return *this;
  }
  IMPEL_HOST_DEVICE ~witness() { *static_cast<volatile int*>(&state) = destroyed; }
};

}  // namespace

IMPEL_TEST("copy, copy_n and move copy at any alignment") {
  for (const auto n : test::lengths()) {
    CAPTURE(n);
    const auto items = test::random_items<int>(n + 3);
    auto in = test::upload<TestType>(items);
    const ints expected(items.begin() + 3, items.end());

    test::vector<TestType, int> out(n + 2, -1);
    REQUIRE(impel::copy(in.begin() + 3, in.end(), out.begin() + 1) - out.begin() == n + 1);
    ints padded(n + 2, -1);
    std::copy(expected.begin(), expected.end(), padded.begin() + 1);
    REQUIRE_ITEMS(out, padded);

    test::vector<TestType, int> counted(n), moved(n);
    REQUIRE(impel::copy_n(test::policy<TestType>, in.begin() + 3, n, counted.begin()) == counted.end());
    REQUIRE_ITEMS(counted, expected);
    REQUIRE(impel::move(in.begin() + 3, in.end(), moved.begin()) == moved.end());
    REQUIRE_ITEMS(moved, expected);

    test::vector<TestType, double> converted(n);
    impel::copy(wide_policy<TestType>, in.begin() + 3, in.end(), converted.begin());
    REQUIRE_ITEMS(converted, expected);
  }
}

IMPEL_TEST("copy_n takes a negative count as none, and copy a deferred end") {
  auto in = test::upload<TestType>(ints{1, 2, 3, 4});
  test::vector<TestType, int> out(4, -1), count(1, 3);
  REQUIRE(impel::copy_n(in.begin(), -2, out.begin()) == out.begin());
  impel::copy(in.begin(), deferred(in, count), out.begin());
  REQUIRE_ITEMS(out, (ints{1, 2, 3, -1}));
}

IMPEL_TEST("copy goes between the host and any system, whatever the iterators") {
  const auto items = test::random_items<int>(5'000);
  const ints backwards(items.rbegin(), items.rend());
  test::vector<TestType, int> there(items.size());

  SECTION("contiguous") {
    ints back(items.size());
    REQUIRE(impel::copy(items.begin(), items.end(), there.begin()) == there.end());
    REQUIRE(impel::copy(there.begin(), there.end(), back.data()) == back.data() + back.size());
    REQUIRE(back == items);
  }
  SECTION("converting") {
    const std::vector<double> wide(items.begin(), items.end());
    std::vector<short> narrow(items.size());
    impel::copy(wide.data(), wide.data() + wide.size(), there.begin());
    impel::copy_n(there.begin(), there.size(), narrow.begin());
    REQUIRE(test::first_difference(narrow, items) == -1);
  }
  SECTION("the standard's reverse iterators") {
    impel::copy(items.rbegin(), items.rend(), there.begin());
    REQUIRE_ITEMS(there, backwards);
    REQUIRE_ITEMS(test::vector<TestType, int>(items.rbegin(), items.rend()), backwards);
  }
  SECTION("lists and inserters") {
    const std::list<int> list(items.begin(), items.end());
    ints back;
    impel::copy(list.begin(), list.end(), there.begin());
    impel::copy(there.begin(), there.end(), std::back_inserter(back));
    REQUIRE(back == items);
  }
  SECTION("fancy on the system's side") {
    ints back(items.size());
    impel::copy(items.begin(), items.end(), there.rbegin());
    REQUIRE_ITEMS(there, backwards);
    impel::copy(there.rbegin(), there.rend(), back.begin());
    REQUIRE(back == items);
  }
  SECTION("streams") {
    std::istringstream in("4 5 6 7 8");
    REQUIRE(impel::copy_n(std::istream_iterator<int>(in), 2, there.begin()) - there.begin() == 2);
    const auto end = impel::copy(std::istream_iterator<int>(in), std::istream_iterator<int>(), there.begin() + 2);
    std::ostringstream out;
    impel::copy(there.begin(), end, std::ostream_iterator<int>(out, ","));
    REQUIRE(out.str() == "4,5,6,7,8,");
  }
  SECTION("host containers under the system's policy") {
    const std::list<int> list(items.begin(), items.end());
    std::vector<double> wide(items.size());
    ints back(items.size());
    impel::copy(test::policy<TestType>, list.begin(), list.end(), there.begin());
    impel::copy(test::policy<TestType>, there.begin(), there.end(), wide.begin());
    REQUIRE(test::first_difference(wide, items) == -1);
    impel::copy_n(test::policy<TestType>, impel::make_reverse_iterator(items.end()), items.size(), there.begin());
    impel::copy(test::policy<TestType>, there.begin(), there.end(), back.begin());
    REQUIRE(back == backwards);
  }
}

IMPEL_TEST("copy_if keeps the order, with or without a stencil") {
  test::for_types<int, unsigned char>([&]<class T>() {
    for (const auto n : test::lengths()) {
      CAPTURE(n);
      const auto items = test::random_items<T>(n + 1);
      const auto stencil = test::random_items<int>(n, 100, 2);
      auto in = test::upload<TestType>(items);
      auto flags = test::upload<TestType>(stencil);
      test::vector<TestType, T> out(n);

      std::vector<T> expected;
      std::copy_if(items.begin() + 1, items.end(), std::back_inserter(expected), has_bit_two{});
      REQUIRE_ITEMS(out.begin(), impel::copy_if(in.begin() + 1, in.end(), out.begin(), has_bit_two{}), expected);

      expected.clear();
      for (std::ptrdiff_t i = 0; i < n; ++i) {
        if (has_bit_two{}(stencil[i]) != 0) expected.push_back(items[i + 1]);
      }
      const auto end =
          impel::copy_if(wide_policy<TestType>, in.begin() + 1, in.end(), flags.begin(), out.begin(), has_bit_two{});
      REQUIRE_ITEMS(out.begin(), end, expected);
    }
  });
}

IMPEL_TEST("copy_if takes a deferred end and stores its count") {
  auto in = test::upload<TestType>(ints{2, 1, 3, 6, 7});
  test::vector<TestType, int> out(4), count(1, 4), kept(1);
  impel::copy_if(test::policy<TestType>.into(kept.begin()), in.begin(), deferred(in, count), out.begin(),
                 has_bit_two{});
  REQUIRE_ITEMS(kept, ints{3});
  REQUIRE_ITEMS(out, (ints{2, 3, 6, 0}));
}

IMPEL_TEST("the uninitialized algorithms construct, and destroy destroys") {
  static_assert(sizeof(witness) == sizeof(int));
  constexpr auto policy = test::policy<TestType>;
  constexpr std::ptrdiff_t n = 3'000;
  test::vector<TestType, int> room(n), other_room(n), numbers(n, 5);
  auto *a = reinterpret_cast<witness*>(raw(room)), *b = reinterpret_cast<witness*>(raw(other_room));
  const auto all = [](int state) { return ints(n, state); };

  impel::uninitialized_default_construct(policy, a, a + n);
  REQUIRE_ITEMS(room, all(witness::made));
  REQUIRE(impel::uninitialized_copy(policy, a, a + n, b) == b + n);
  REQUIRE_ITEMS(other_room, all(witness::copied));
  REQUIRE(impel::move(policy, b, b + n, a) == a + n);
  REQUIRE_ITEMS(room, all(witness::moved));
  REQUIRE_ITEMS(other_room, all(witness::moved_from));
  impel::destroy(policy, b, b + n);
  REQUIRE_ITEMS(other_room, all(witness::destroyed));

  const auto ends = impel::uninitialized_move_n(policy, a, n, b);
  REQUIRE((ends.first == a + n && ends.second == b + n));
  REQUIRE_ITEMS(room, all(witness::moved_from));
  REQUIRE_ITEMS(other_room, all(witness::moved));
  REQUIRE(impel::destroy_n(policy, a, n) == a + n);

  REQUIRE(impel::uninitialized_copy_n(policy, numbers.begin(), n, a) == a + n);
  REQUIRE_ITEMS(room, all(witness::made_from_int));
  impel::uninitialized_value_construct(policy, a, a + n);
  REQUIRE_ITEMS(room, all(witness::made));
  impel::uninitialized_fill(policy, a, a + n, 7);
  REQUIRE_ITEMS(room, all(witness::made_from_int));
}

IMPEL_TEST("the uninitialized algorithms treat numbers as the standard's do") {
  test::vector<TestType, int> items(5, 9);
  REQUIRE(impel::uninitialized_default_construct_n(items.begin(), 5) == items.end());
  REQUIRE(impel::uninitialized_value_construct_n(items.begin(), 2) == items.begin() + 2);
  REQUIRE(impel::uninitialized_fill_n(items.begin() + 2, 1, 4) == items.begin() + 3);
  const ints tail{6};
  REQUIRE(impel::uninitialized_copy(tail.begin(), tail.end(), items.begin() + 3) == items.begin() + 4);
  REQUIRE(impel::uninitialized_move(items.begin() + 2, items.begin() + 3, items.begin() + 1) == items.begin() + 2);
  impel::destroy(items.begin(), items.end());
  REQUIRE_ITEMS(items, (ints{0, 4, 4, 6, 9}));
}
