// Hides the type of a memory resource.
#pragma once

#include <impel/mr/memory_resource.h>

namespace impel::mr {

/// Passes every call on to a resource of any type, which must outlive it.
template <class Pointer = void*>
class polymorphic_adaptor_resource final : public memory_resource<Pointer> {
 public:
  polymorphic_adaptor_resource(memory_resource<Pointer>* upstream) : upstream_(upstream) {}

  [[nodiscard]] Pointer do_allocate(std::size_t bytes, std::size_t alignment = IMPEL_MR_DEFAULT_ALIGNMENT) override {
    return upstream_->allocate(bytes, alignment);
  }
  void do_deallocate(Pointer block, std::size_t bytes, std::size_t alignment = IMPEL_MR_DEFAULT_ALIGNMENT) override {
    upstream_->deallocate(block, bytes, alignment);
  }
  bool do_is_equal(const memory_resource<Pointer>& other) const noexcept override {
    return this == &other || other == *upstream_;
  }

 private:
  memory_resource<Pointer>* upstream_;
};

}  // namespace impel::mr
