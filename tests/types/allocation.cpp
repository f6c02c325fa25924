#include <impel/device_delete.h>
#include <impel/device_make_unique.h>
#include <impel/device_new_allocator.h>
#include <impel/device_vector.h>
#include <impel/memory.h>
#include <impel/mr/disjoint_pool.h>
#include <impel/mr/new.h>
#include <impel/per_device_resource.h>

#include "support/testing.h"

namespace {

using ints = std::vector<int>;

struct ledger {
  int allocations = 0;
  std::ptrdiff_t bytes_held = 0;
};

template <class Backend>
struct counting_resource : impel::mr::memory_resource<impel::pointer<void, impel::system_tag<Backend>>>, ledger {
  using block = impel::pointer<void, impel::system_tag<Backend>>;

  block do_allocate(std::size_t bytes, std::size_t alignment) override {
    ++allocations;
    bytes_held += static_cast<std::ptrdiff_t>(bytes);
    return block(Backend::memory::allocate(bytes, alignment));
  }
  void do_deallocate(block given, std::size_t bytes, std::size_t alignment) override {
    bytes_held -= static_cast<std::ptrdiff_t>(bytes);
    Backend::memory::deallocate(given.get(), bytes, alignment);
  }
};

template <class Backend>
struct plain_policy : impel::backend_policy<Backend, plain_policy<Backend>> {};

template <class Backend>
struct buffered_policy : impel::backend_policy<Backend, buffered_policy<Backend>> {
  counting_resource<Backend>* resource;
};

template <class T, class Backend>
auto get_temporary_buffer(buffered_policy<Backend>& policy, std::ptrdiff_t n) {
  using buffer = impel::pointer<T, impel::system_tag<Backend>>;
  return impel::make_pair(static_cast<buffer>(policy.resource->allocate(n * sizeof(T))), n);
}

template <class Backend, class Pointer>
void return_temporary_buffer(buffered_policy<Backend>& policy, Pointer buffer, std::ptrdiff_t n) {
  policy.resource->deallocate(buffer, n * sizeof(typename Pointer::value_type));
}

template <class Policy>
void use_temporary_buffer(const Policy& policy) {
  const auto [buffer, n] = impel::get_temporary_buffer<int>(policy, 3);
  REQUIRE(n == 3);
  buffer[2] = 5;
  REQUIRE(buffer[2] == 5);
  impel::return_temporary_buffer(policy, buffer, n);
}

/// Both a caller's buffer and an algorithm's scratch must come from `source`, and go back to it.
template <class Policy>
void require_scratch_from(const ledger& source, const Policy& policy) {
  const int before = source.allocations;
  use_temporary_buffer(policy);
  REQUIRE(source.allocations == before + 1);
  {
    const auto scratch = impel::detail::make_scratch<int>(policy, 100);
  }
  REQUIRE(source.allocations == before + 2);
  REQUIRE(source.bytes_held == 0);
}

}  // namespace

IMPEL_TEST("malloc gives memory of the policy's system") {
  const auto policy = test::policy<TestType>;
  const impel::pointer<int, impel::system_tag<TestType>> items = impel::malloc<int>(policy, 3);
  impel::fill(items, items + 3, 4);
  REQUIRE_ITEMS(items, items + 3, ints{4, 4, 4});
  impel::free(policy, items);
  impel::free(policy, impel::malloc(policy, 0));
  REQUIRE_THROWS_AS(impel::malloc<int>(policy, SIZE_MAX / 2), std::bad_alloc);
}

IMPEL_TEST("temporary buffers come from where the policy says") {
  use_temporary_buffer(test::policy<TestType>);
  use_temporary_buffer(plain_policy<TestType>{});
  STATIC_REQUIRE(!impel::detail::has_temporary_buffers<plain_policy<TestType>>);

  counting_resource<TestType> resource;
  require_scratch_from(resource, test::policy<TestType>(&resource));
  impel::mr::allocator<double, decltype(resource)> allocator(&resource);
  require_scratch_from(resource, test::policy<TestType>(allocator));
  require_scratch_from(resource, buffered_policy<TestType>{{}, &resource});
}

IMPEL_TEST("vectors reuse the memory of a disjoint pool") {
  counting_resource<TestType> upstream;
  impel::mr::new_delete_resource bookkeeper;
  {
    impel::mr::disjoint_unsynchronized_pool_resource pool(&upstream, &bookkeeper);
    for (int round = 0; round < 3; ++round) {
      const impel::device_vector<int, impel::mr::allocator<int, decltype(pool)>> a(5, 1, &pool), b(5, 2, &pool);
      REQUIRE_ITEMS(a, ints(5, 1));
      REQUIRE_ITEMS(b, ints(5, 2));
    }
    REQUIRE(upstream.allocations == 1);
  }
  REQUIRE(upstream.bytes_held == 0);
}

IMPEL_TEST("allocate_unique owns items in an allocator's memory") {
  counting_resource<TestType> resource;
  const impel::mr::allocator<char, decltype(resource)> allocator(&resource);
  {
    const auto one = impel::allocate_unique<int>(allocator, 7);
    const auto three = impel::allocate_unique_n<int>(allocator, 3, 8);
    const auto room = impel::uninitialized_allocate_unique<int>(allocator);
    const auto more_room = impel::uninitialized_allocate_unique_n<int>(allocator, 5);
    REQUIRE(*one.get() == 7);
    REQUIRE_ITEMS(three.get(), three.get() + 3, ints{8, 8, 8});
    REQUIRE(resource.bytes_held == 10 * sizeof(int));
  }
  REQUIRE(resource.bytes_held == 0);
}

TEST_CASE("device_new and its kin make items on the device") {
  const impel::device_ptr<int> zeros = impel::device_new<int>(3);
  REQUIRE_ITEMS(zeros, zeros + 3, ints{0, 0, 0});
  impel::device_delete(zeros, 3);

  const impel::device_ptr<void> room = impel::device_malloc(2 * sizeof(int));
  const impel::device_ptr<int> nines = impel::device_new(room, 9, 2);
  REQUIRE_ITEMS(nines, nines + 2, ints{9, 9});
  impel::device_free(room);

  REQUIRE(*impel::device_make_unique<int>(4).get() == 4);
  REQUIRE_ITEMS(impel::device_vector<int, impel::device_new_allocator<int>>(2, 6), ints{6, 6});

  int deleted = 0;
  auto deleter = impel::make_tagged_deleter<impel::device_ptr<int>>([&](impel::device_ptr<int> item) {
    impel::device_delete(item);
    ++deleted;
  });
  std::unique_ptr<int, decltype(deleter)>(impel::device_new<int>(), deleter).reset();
  REQUIRE(deleted == 1);
}

TEST_CASE("a per_device_allocator uses the resource of the current device") {
  using resource = impel::device_ptr_memory_resource<impel::device_memory_resource>;
  const impel::device_vector<int, impel::per_device_allocator<int, resource, impel::device_system_tag>> items(2, 3);
  REQUIRE(items.get_allocator().resource() == impel::get_per_device_resource<resource>(impel::device));
  REQUIRE_ITEMS(items, ints{3, 3});
}
