// Memory resources of which each GPU has its own.
#pragma once

#include <impel/execution_policy.h>
#include <impel/mr/allocator.h>

#include <map>
#include <mutex>

namespace impel {

namespace detail {
template <class Resource>
Resource* resource_of_device(int device) {
  static std::mutex mutex;
  static std::map<int, Resource> resources;
  const std::lock_guard lock(mutex);
  return &resources[device];
}
}  // namespace detail

inline namespace IMPEL_BUILD {

/// Under a CUDA policy, the `Resource` of the current device. Under any other, the global one.
template <class Resource, policy Policy>
Resource* get_per_device_resource(const Policy& /*policy*/) {
#if IMPEL_HAS_CUDA
  if constexpr (std::is_same_v<detail::backend_of<Policy>, cuda::backend>) {
    int device = 0;
    detail::gpu::check(cudaGetDevice(&device), "querying the device");
    return detail::resource_of_device<Resource>(device);
  } else
#endif
  {
    return mr::get_global_resource<Resource>();
  }
}

}  // namespace IMPEL_BUILD

/// Allocates from the `Upstream` of the device that was current when it was constructed.
template <class T, class Upstream, class Policy>
class per_device_allocator : public mr::allocator<T, Upstream> {
 public:
  template <class U>
  struct rebind {
    using other = per_device_allocator<U, Upstream, Policy>;
  };

  per_device_allocator() : mr::allocator<T, Upstream>(impel::get_per_device_resource<Upstream>(Policy())) {}
  template <class U>
  IMPEL_HOST_DEVICE per_device_allocator(const per_device_allocator<U, Upstream, Policy>& other) noexcept
      : mr::allocator<T, Upstream>(other) {}
};

}  // namespace impel
