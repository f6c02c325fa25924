// Hands a caller's value to a step, as a range in which it repeats.
#pragma once

#include <impel/core/call.h>
#include <impel/core/lowering.h>
#include <impel/detail/iterator/proxy_tuple.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

/// Gives a `T` of its own if `Stored` is `T`, and refers to the caller's if it is `const T*`.
template <class T, class Stored, class Reference = std::conditional_t<std::is_same_v<T, Stored>, T, const T&>>
class repeated_iterator : public iterator_facade<repeated_iterator<T, Stored, Reference>, T, any_system_tag,
                                                 random_access_traversal_tag, Reference> {
 public:
  using repeats_one_item = void;

  IMPEL_HOST_DEVICE explicit repeated_iterator(const Stored& value) : value_(value) {}

 private:
  friend class impel::iterator_core_access;

  IMPEL_HOST_DEVICE Reference dereference() const {
    if constexpr (std::is_reference_v<Reference>) {
      return *value_;
    } else {
      return value_;
    }
  }
  IMPEL_HOST_DEVICE void increment() { ++position_; }
  IMPEL_HOST_DEVICE void decrement() { --position_; }
  IMPEL_HOST_DEVICE void advance(index n) { position_ += n; }
  IMPEL_HOST_DEVICE bool equal(const repeated_iterator& other) const { return position_ == other.position_; }
  IMPEL_HOST_DEVICE index distance_to(const repeated_iterator& other) const { return other.position_ - position_; }

  Stored value_;
  index position_ = 0;
};

template <class T, class Stored, class Reference, class Map>
IMPEL_HOST_DEVICE constexpr auto rebuild(const repeated_iterator<T, Stored, Reference>& whole, Map& /*map*/) {
  return whole;
}

/// The type in which a call keeps its caller's value. A `device_reference`, or a zip's tuple of them, is read at once,
/// since the call may change its item.
template <class T>
using kept_value_t = std::conditional_t<wrapped_reference<T>, owned_t<T>, T>;

/// An iterator whose every item is `value`, for a call under `Policy`. Steps copy iterators freely, so on the host a
/// value that is costly to copy is referred to, and must outlive the call.
template <class Policy, class T>
IMPEL_HOST_DEVICE auto repeated(const T& value) {
  using Value = std::decay_t<const kept_value_t<T>>;
  constexpr bool cheap = std::is_trivially_copyable_v<Value> && std::is_copy_constructible_v<Value> &&
                         std::is_copy_assignable_v<Value> && sizeof(Value) <= 32;
  if constexpr (cheap || wrapped_reference<T> || device_backend<backend_of<Policy>>) {
    return repeated_iterator<Value, Value>(value);
  } else {
    return repeated_iterator<Value, const Value*>(__builtin_addressof(value));
  }
}

}  // namespace impel::detail
IMPEL_SHARED_CODE_END
