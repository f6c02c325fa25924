// How much scratch the GPU's sorts take, and what they leave if they cannot have it.
#include <impel/device_vector.h>
#include <impel/sort.h>

#include <algorithm>

#include "support/testing.h"

namespace {

/// Notes the most memory that is out at once, and refuses the request numbered `failing`.
struct measuring_allocator {
  using value_type = char;

  std::size_t out = 0, most = 0;
  int requests = 0, failing = -1;

  char* allocate(std::size_t bytes) {
    if (requests++ == failing) throw std::bad_alloc();
    most = std::max(most, out += bytes);
    char* address = nullptr;
    REQUIRE(cudaMalloc(&address, bytes) == cudaSuccess);
    return address;
  }
  void deallocate(char* address, std::size_t bytes) {
    out -= bytes;
    cudaFree(address);
  }
};

struct bulky {
  int words[7];

  bulky() = default;
  explicit bulky(std::uint64_t x) : words{static_cast<int>(x)} {}
  bool operator==(const bulky&) const = default;
};

struct own_less {
  __device__ bool operator()(int a, int b) const { return a < b; }
};

/// `sort(policy, keys, values)` must fit in a quarter more than `bytes_per_item` for each item.
template <class Key, class Sort>
void require_thrifty(std::size_t bytes_per_item, Sort sort) {
  for (const std::ptrdiff_t n : {500'000, 1'200'000}) {
    CAPTURE(n, bytes_per_item);
    const auto input = test::random_items<Key>(n, 1 << 30);
    const auto payload = test::random_items<bulky>(n, 1 << 30, 2);
    impel::device_vector<Key> keys = input;
    impel::device_vector<bulky> values = payload;
    for (int failing = 0;; ++failing) {
      measuring_allocator memory{.failing = failing};
      try {
        sort(impel::cuda::par(memory), keys, values);
      } catch (const std::bad_alloc&) {
        REQUIRE(memory.out == 0);
        REQUIRE_ITEMS(keys, input);
        REQUIRE_ITEMS(values, payload);
        continue;
      }
      REQUIRE(failing > 0);
      REQUIRE(memory.out == 0);
      REQUIRE(memory.most <= n * bytes_per_item * 5 / 4);
      const auto sorted = test::download(keys);
      REQUIRE(std::is_sorted(sorted.begin(), sorted.end()));
      break;
    }
  }
}

}  // namespace

TEST_CASE("a sort needs at most a quarter more scratch than its items, and loses nothing without it") {
  const auto keys_only = [](auto policy, auto& keys, auto& /*values*/) {
    impel::sort(policy, keys.begin(), keys.end());
  };
  require_thrifty<std::uint8_t>(1, keys_only);
  require_thrifty<int>(sizeof(int), keys_only);
  require_thrifty<int>(sizeof(int), [](auto policy, auto& keys, auto& /*values*/) {
    impel::sort(policy, keys.begin(), keys.end(), own_less{});
  });
  require_thrifty<std::uint8_t>(1 + sizeof(bulky), [](auto policy, auto& keys, auto& values) {
    impel::sort_by_key(policy, keys.begin(), keys.end(), values.begin());
  });
}
