#include <impel/mr/disjoint_sync_pool.h>
#include <impel/mr/disjoint_tls_pool.h>
#include <impel/mr/host_memory_resource.h>
#include <impel/mr/sync_pool.h>
#include <impel/mr/tls_pool.h>

#include <map>
#include <thread>

#include "support/testing.h"

namespace {

namespace mr = impel::mr;

/// Hands out addresses with no memory behind them, so a pool that touches its blocks crashes.
struct phantom_resource : mr::memory_resource<> {
  std::map<void*, std::pair<std::size_t, std::size_t>> held;
  std::size_t most_held = SIZE_MAX;
  std::uintptr_t next = std::uintptr_t{1} << 60;
  int allocations = 0;

  void* do_allocate(std::size_t bytes, std::size_t alignment) override {
    if (held.size() == most_held) throw std::bad_alloc();
    const std::uintptr_t start = (next / alignment + 1) * alignment;
    next = start + bytes;
    ++allocations;
    void* const address = reinterpret_cast<void*>(start);  // NOLINT(performance-no-int-to-ptr)
    held[address] = {bytes, alignment};
    return address;
  }
  void do_deallocate(void* address, std::size_t bytes, std::size_t alignment) override {
    CHECK(held[address] == std::pair(bytes, alignment));
    held.erase(address);
  }
};

using phantom_pool = mr::unsynchronized_pool_resource<phantom_resource>;

}  // namespace

TEST_CASE("a pool's blocks are aligned, never overlap, and all go back upstream") {
  phantom_resource upstream;
  phantom_pool pool(&upstream, {.largest_block_size = 4096});
  struct request {
    void* address;
    std::size_t bytes, alignment;
  };
  std::map<std::uintptr_t, request> live;
  for (int step = 0; step < 3000; ++step) {
    if (!live.empty() && test::random_bits(1, step) % 5 < 2) {
      const auto chosen = std::next(live.begin(), static_cast<long>(test::random_bits(2, step) % live.size()));
      pool.deallocate(chosen->second.address, chosen->second.bytes, chosen->second.alignment);
      live.erase(chosen);
      continue;
    }
    const std::size_t bytes = test::random_bits(3, step) % (std::size_t{2} << step % 14);
    const std::size_t alignment = std::size_t{1} << test::random_bits(4, step) % 8;
    void* const address = pool.allocate(bytes, alignment);
    const auto start = reinterpret_cast<std::uintptr_t>(address);
    const auto [added, is_new] = live.insert({start, {address, bytes, alignment}});
    REQUIRE((is_new && start % alignment == 0));
    if (added != live.begin()) REQUIRE(std::prev(added)->first + std::prev(added)->second.bytes <= start);
    if (std::next(added) != live.end()) REQUIRE(start + bytes <= std::next(added)->first);
  }
  pool.release();
  REQUIRE(upstream.held.empty());
}

TEST_CASE("a pool's chunks double within the limits") {
  phantom_resource upstream;
  phantom_pool pool(&upstream, {.min_blocks_per_chunk = 2, .min_bytes_per_chunk = 0, .max_blocks_per_chunk = 8});
  for (int i = 0; i < 2 + 4 + 8 + 8; ++i) REQUIRE(pool.allocate(100));
  std::vector<std::size_t> sizes;
  sizes.reserve(upstream.held.size());
  for (const auto& chunk : upstream.held) sizes.push_back(chunk.second.first);
  REQUIRE(sizes == std::vector<std::size_t>{256, 512, 1024, 1024});
}

TEST_CASE("a pool reuses oversized blocks that suit, and gives them up when memory runs out") {
  constexpr std::size_t large = 1 << 22;
  phantom_resource upstream;
  phantom_pool pool(&upstream);
  void* const huge = pool.allocate(16 * large);
  pool.deallocate(huge, 16 * large);
  REQUIRE(pool.allocate(2 * large) == huge);
  pool.deallocate(huge, 2 * large);
  REQUIRE(pool.allocate(large) != huge);

  upstream.most_held = 2;
  REQUIRE(pool.allocate(32 * large));
  REQUIRE(!upstream.held.contains(huge));
  REQUIRE_THROWS_AS(pool.allocate(large), std::bad_alloc);
}

TEST_CASE("a pool can be told not to keep oversized blocks") {
  phantom_resource upstream;
  phantom_pool pool(&upstream, {.cache_oversized = false});
  pool.deallocate(pool.allocate(1 << 22), 1 << 22);
  REQUIRE((upstream.allocations == 1 && upstream.held.empty()));
}

TEST_CASE("a pool refuses options that contradict each other") {
  REQUIRE(phantom_pool::get_default_options().validate());
  for (const mr::pool_options& options : {mr::pool_options{.smallest_block_size = 48},
                                          {.alignment = 64},
                                          {.max_blocks_per_chunk = 8},
                                          {.max_bytes_per_chunk = 1 << 20}}) {
    REQUIRE_THROWS_AS(phantom_pool(options), std::invalid_argument);
  }
}

TEST_CASE("threads share a synchronized pool, and each has its own thread-local one") {
  mr::synchronized_pool_resource<mr::new_delete_resource> shared;
  mr::new_delete_resource heap;
  const void* const main_pool = &mr::tls_pool(&heap);
  bool correct[2] = {};
  const auto work = [&](int id) {
    correct[id] = &mr::tls_pool(&heap) != main_pool &&
                  &mr::tls_disjoint_pool(&heap, &heap) == &mr::tls_disjoint_pool<decltype(heap), decltype(heap)>();
    for (int i = 0; i < 20000; ++i) {
      const std::vector<int, mr::allocator<int, decltype(shared)>> items(1 + i % 9, id, &shared);
      correct[id] = correct[id] && items.back() == id;
    }
  };
  std::thread first(work, 0), second(work, 1);
  first.join();
  second.join();
  REQUIRE((correct[0] && correct[1]));
  REQUIRE_THROWS_AS(mr::tls_pool<phantom_resource>(), std::invalid_argument);
}

TEST_CASE("adaptors pass requests on") {
  phantom_resource upstream;
  mr::polymorphic_adaptor_resource<> adaptor(&upstream), twin(&upstream);
  mr::polymorphic_allocator<double, void*> allocator(&adaptor);
  double* const items = allocator.allocate(3);
  REQUIRE(upstream.held[items].first == 3 * sizeof(double));
  allocator.deallocate(items, 3);
  REQUIRE((upstream.held.empty() && adaptor == twin));

  mr::disjoint_synchronized_pool_resource<impel::host_memory_resource, impel::host_memory_resource> pool;
  const impel::pointer<void, impel::host_system_tag> block = pool.allocate(8);
  pool.deallocate(block, 8);
  REQUIRE(pool.allocate(8) == block);
}
