// Builds an iterator from another one, changing only some of what it does.
#pragma once

#include <impel/advance.h>
#include <impel/core/lowering.h>
#include <impel/distance.h>
#include <impel/iterator/iterator_facade.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel {

/// Stands for the default of a template parameter.
struct use_default {};

namespace detail {

/// `Given`, unless that is `use_default`. Only then is `Default::type` looked at.
template <class Given, class Default>
using or_default_t =
    typename std::conditional_t<std::is_same_v<Given, use_default>, Default, std::type_identity<Given>>::type;

template <class System>
using or_any_system_t = or_default_t<System, std::type_identity<any_system_tag>>;

/// `*it` for an iterator that another one holds. Output iterators allow that only if they are not const.
template <class It>
IMPEL_HOST_DEVICE constexpr reference_t<It> item_at(const It& it) {
  return *const_cast<It&>(it);
}

template <class Base, class Value>
struct adapted_reference : std::add_lvalue_reference<Value> {};
template <class Base>
struct adapted_reference<Base, use_default> : std::type_identity<reference_t<Base>> {};

/// Old output iterators declare their difference type as `void`.
template <class Base>
struct adapted_difference
    : std::conditional<std::is_void_v<iterator_difference_t<Base>>, std::ptrdiff_t, iterator_difference_t<Base>> {};

}  // namespace detail

/// An `iterator_facade` that passes each operation on to a `Base`, unless `Derived` supplies its own.
/// A parameter left as `use_default` is that of `Base`, except that a given `Value` makes the reference `Value&`.
template <class Derived, class Base, class Value = use_default, class System = use_default,
          class Traversal = use_default, class Reference = use_default, class Difference = use_default>
class iterator_adaptor : public iterator_facade<Derived, detail::or_default_t<Value, iterator_value<Base>>,
                                                detail::or_default_t<System, iterator_system<Base>>,
                                                detail::or_default_t<Traversal, iterator_traversal<Base>>,
                                                detail::or_default_t<Reference, detail::adapted_reference<Base, Value>>,
                                                detail::or_default_t<Difference, detail::adapted_difference<Base>>> {
 public:
  using base_type = Base;

  IMPEL_HOST_DEVICE constexpr iterator_adaptor()
    requires std::is_default_constructible_v<Base>
      : base_() {}
  IMPEL_HOST_DEVICE constexpr explicit iterator_adaptor(const Base& base) : base_(base) {}

  IMPEL_HOST_DEVICE constexpr const Base& base() const { return base_; }

 protected:
  IMPEL_HOST_DEVICE constexpr const Base& base_reference() const { return base_; }
  IMPEL_HOST_DEVICE constexpr Base& base_reference() { return base_; }

 private:
  friend class iterator_core_access;

  IMPEL_HOST_DEVICE constexpr typename iterator_adaptor::reference dereference() const {
    return detail::item_at(base_);
  }
  IMPEL_HOST_DEVICE constexpr void increment() { ++base_; }
  IMPEL_HOST_DEVICE constexpr void decrement() { --base_; }
  IMPEL_HOST_DEVICE constexpr void advance(typename iterator_adaptor::difference_type n) { base_ += n; }
  template <class Other>
  IMPEL_HOST_DEVICE constexpr bool equal(const Other& other) const {
    return base_ == other.base();
  }
  template <class Other>
  IMPEL_HOST_DEVICE constexpr typename iterator_adaptor::difference_type distance_to(const Other& other) const {
    return static_cast<typename iterator_adaptor::difference_type>(other.base() - base_);
  }

  Base base_;
};

}  // namespace impel
IMPEL_SHARED_CODE_END
