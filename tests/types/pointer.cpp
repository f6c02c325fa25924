#include <impel/addressof.h>
#include <impel/device_ptr.h>
#include <impel/device_vector.h>
#include <impel/memory.h>
#include <impel/universal_ptr.h>

#include <memory>
#include <sstream>

#include "support/testing.h"

namespace {

using ints = std::vector<int>;

struct ranked {
  int rank;

  bool operator==(const ranked& other) const { return rank == other.rank; }
  bool operator<(const ranked& other) const { return rank < other.rank; }
};

/// Uses wrapped pointers and references where the items are.
template <class Pointer>
struct add_to_next {
  Pointer items;

  __host__ __device__ void operator()(int i) const {
    items[2 * i + 1] += items[2 * i];
    ++*(items + 2 * i);
  }
};

struct own_pointer : impel::pointer<int, impel::device_system_tag, impel::use_default, own_pointer> {
  explicit own_pointer(int* raw = nullptr) : pointer(raw) {}
};

using impel::device_ptr;
static_assert(std::random_access_iterator<device_ptr<int>> && std::random_access_iterator<own_pointer>);
static_assert(std::random_access_iterator<impel::pointer<const int, impel::device_system_tag>>);
static_assert(std::contiguous_iterator<impel::universal_ptr<int>> && !std::contiguous_iterator<device_ptr<int>>);
static_assert(std::is_trivially_copyable_v<device_ptr<int>> && sizeof(device_ptr<int>) == sizeof(int*));
static_assert(std::is_convertible_v<device_ptr<int>, device_ptr<const int>> &&
              std::is_convertible_v<device_ptr<int>, device_ptr<void>> &&
              std::is_convertible_v<impel::universal_ptr<int>, device_ptr<int>>);
static_assert(!std::is_constructible_v<device_ptr<int>, device_ptr<const int>> &&
              !std::is_constructible_v<device_ptr<int>, device_ptr<float>> &&
              !std::is_convertible_v<device_ptr<void>, device_ptr<int>> &&
              !std::is_convertible_v<int*, device_ptr<int>>);
static_assert(!std::is_constructible_v<impel::pointer<int, impel::cpp::tag>, impel::pointer<int, impel::cuda::tag>>);
static_assert(!std::is_assignable_v<impel::device_reference<const int>, int>);
static_assert(std::is_same_v<std::pointer_traits<device_ptr<int>>::rebind<char>, device_ptr<char>>);

}  // namespace

TEST_CASE("a device_ptr acts as a raw pointer does") {
  impel::device_vector<int> items{1, 2, 3};
  int* const raw = impel::raw_pointer_cast(items.data());
  const device_ptr<int> first = impel::device_pointer_cast(raw);
  const device_ptr<const int> last = first + 3;
  REQUIRE((last - first == 3 && first < last && 3 + first == last && first.get() == raw));
  REQUIRE((first && first != nullptr && nullptr == device_ptr<int>() && !device_ptr<void>(nullptr)));
  REQUIRE(static_cast<device_ptr<int>>(device_ptr<void>(first)) == first);
  REQUIRE((&items[1] == first + 1 && &impel::raw_reference_cast(items[1]) == raw + 1));
  REQUIRE(own_pointer(raw)[2] == 3);

  const impel::device_reference<int> second(first + 1);
  const impel::device_reference<const int> readable = second;
  second = 7;
  REQUIRE(readable == 7);
  REQUIRE(impel::addressof(second) == std::addressof(second));

  std::ostringstream wrapped, plain;
  wrapped << first << ' ' << *first;
  plain << raw << " 1";
  REQUIRE(wrapped.str() == plain.str());
}

IMPEL_TEST("a reference reads and writes its item from the host") {
  test::vector<TestType, int> items{6, 3, 0};
  const auto apply = [](auto&& a, auto&& b, auto&& c) {
    c = a + b * 2;
    (a += b) *= 7;
    (a -= 1) /= 2;
    (b <<= 4) |= 5;
    (b ^= 9) &= 0x3e;
    (b >>= 1) %= 17;
    c += a++;
    c -= b--;
    ++a;
    --c;
    return a > b && c != 0;
  };
  ints expected{6, 3, 0};
  REQUIRE(apply(items[0], items[1], items[2]) == apply(expected[0], expected[1], expected[2]));
  REQUIRE_ITEMS(items, expected);
}

IMPEL_TEST("assigning or swapping references changes the items") {
  test::vector<TestType, int> items{1, 2, 3, 4};
  const test::vector<TestType, double> others{8.5};
  auto first = items[0], second = items[1];
  using std::swap;
  swap(first, second);
  impel::swap(items[1], items[2]);
  items[3] = others[0];
  REQUIRE_ITEMS(items, ints{2, 3, 1, 8});
  first = second;
  REQUIRE_ITEMS(items, ints{3, 3, 1, 8});
}

IMPEL_TEST("references to class types compare by value") {
  const test::vector<TestType, ranked> items{{1}, {2}};
  REQUIRE((items[0] < items[1] && items[0] != items[1] && ranked{2} == items[1] && items[0] < ranked{2}));
}

IMPEL_TEST("a functor can use wrapped pointers") {
  test::vector<TestType, int> items{1, 2, 3, 4};
  impel::for_each_n(test::policy<TestType>, impel::counting_iterator<int>(0), 2,
                    add_to_next<decltype(items.data())>{items.data()});
  REQUIRE_ITEMS(items, ints{2, 3, 4, 7});
}
