// Turns a call's iterators and functors into what a backend works on: raw pointers, and functors that it can call.
#pragma once

#include <impel/core/callable.h>
#include <impel/core/policy.h>
#include <impel/iterator/iterator_facade.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

/// Makes a copy of `whole` from parts that have been through `map`. A type that holds iterators or functors overloads
/// this in `impel::detail`, and passes each of them to one of:
///   `map.along(it)`     an iterator that moves in step with `whole`
///   `map.aside(it)`     an iterator that is used in any other way
///   `map.function(f)`   a functor; the result is a `callable`
/// Lowering is one such map. The CUDA backend uses others to find the memory that a range streams through.
template <class Whole, class Map>
IMPEL_HOST_DEVICE constexpr auto rebuild(const Whole& whole, Map& map) {
  return map.leaf(whole);
}

template <class F, space Space, class Map>
IMPEL_HOST_DEVICE constexpr auto rebuild(const callable<F, Space>& whole, Map& map) {
  return map.function(whole);
}

/// A value that is passed on as it is, even if it is an iterator.
template <class T>
struct held {
  T value;
};
template <class T>
held(T) -> held<T>;

/// Reads through an iterator that impel does not know, giving plain references.
template <space Space>
struct read_foreign {
  template <class Reference, class It>
  IMPEL_HOST_DEVICE static Reference at(It it, index offset) {
    return impel::raw_reference_cast(*(it + static_cast<iterator_difference_t<It>>(offset)));
  }
};

template <space Space>
struct lowering;

template <class Body, class Parts>
struct bound;

/// The pointers that impel binds to its own functors lead to outputs, or along the input.
template <class F>
inline constexpr bool may_hold_table = alignof(F) >= alignof(void*) && !std::is_empty_v<F>;
template <class Body, class Parts>
inline constexpr bool may_hold_table<bound<Body, Parts>> = false;

#ifdef __CUDACC__
/// The operators of `iterator_facade` accept host-only members in silence, and so do those of an adaptor's base.
template <class It, class Lowering = lowering<space::device>>
__device__ void require_device_facade(It& it) {
  iterator_core_access::require_on_device(it);
  if constexpr (requires { requires random_access<typename It::base_type>; }) {
    (void)*it.base();
    (void)*Lowering{}.along(it.base());
  }
}

/// As with `callable`, being `__device__`-only makes a host-only iterator an error.
template <>
struct read_foreign<space::device> {
  template <class Reference, class It>
  __device__ static Reference at(It it, index offset) {
    if constexpr (requires { typename It::facade_of; }) {
      if (false) detail::require_device_facade(it);
    }
    if constexpr (wrapped_reference<reference_t<It>>) {
      return impel::raw_reference_cast(*(it + static_cast<iterator_difference_t<It>>(offset)));
    } else {
      return *(it + static_cast<iterator_difference_t<It>>(offset));
    }
  }
};
#endif

/// What a user's own random access iterator is lowered to.
template <class It, space Space>
class foreign_iterator : public iterator_facade<foreign_iterator<It, Space>, value_t<It>, any_system_tag,
                                                random_access_traversal_tag, raw_reference_t<reference_t<It>>> {
 public:
  foreign_iterator() = default;
  IMPEL_HOST_DEVICE explicit foreign_iterator(It origin) : origin_(origin) {}

 private:
  friend class impel::iterator_core_access;
  using raw = raw_reference_t<reference_t<It>>;

  IMPEL_HOST_DEVICE raw dereference() const { return read_foreign<Space>::template at<raw>(origin_.function, offset_); }
  IMPEL_HOST_DEVICE void increment() { ++offset_; }
  IMPEL_HOST_DEVICE void decrement() { --offset_; }
  IMPEL_HOST_DEVICE void advance(index n) { offset_ += n; }
  IMPEL_HOST_DEVICE bool equal(const foreign_iterator& other) const { return offset_ == other.offset_; }
  IMPEL_HOST_DEVICE index distance_to(const foreign_iterator& other) const { return other.offset_ - offset_; }

  callable<It> origin_;  // Never called: it makes an iterator with constant members assignable.
  index offset_ = 0;
};

template <class It, space Space, class Map>
IMPEL_HOST_DEVICE constexpr auto rebuild(const foreign_iterator<It, Space>& whole, Map& /*map*/) {
  return whole;
}

#if IMPEL_HAS_CUDA
namespace gpu {
/// Notes in `options` if the device cannot reach `address`. It is defined with the CUDA backend's memory.
template <class T>
IMPEL_HOST_DEVICE void screen(call_options& options, T* address);

/// Notes in `options` if a functor holds an address in device memory.
template <class F>
IMPEL_HOST_DEVICE void screen_functor(call_options& options, const F& functor);
}  // namespace gpu
#endif

/// The map that prepares an argument for steps that run in `Space`. Applying it twice changes nothing more.
template <space Space>
struct lowering {
  call_options* screened = nullptr;  ///< Those of a call whose addresses are to be checked.

  template <class Part>
  IMPEL_HOST_DEVICE auto along(const Part& part) {
    return rebuild(part, *this);  // Unqualified, to find overloads that are declared later.
  }

  template <class Part>
  IMPEL_HOST_DEVICE auto aside(const Part& part) {
    return along(part);
  }

  template <class F>
  IMPEL_HOST_DEVICE auto function(const F& functor) {
    auto wrapped = detail::as_callable(functor);
#if IMPEL_HAS_CUDA
    if constexpr (Space == space::device && may_hold_table<function_of<F>>) {
      if (screened) gpu::screen_functor(*screened, wrapped.function);
    }
#endif
    if constexpr (iterator<function_of<F>>) {
      return callable<function_of<F>, Space>(wrapped.function);
    } else {
      return callable<decltype(along(wrapped.function)), Space>(along(wrapped.function));
    }
  }

  template <class Leaf>
  IMPEL_HOST_DEVICE auto leaf(const Leaf& part) {
    if constexpr (contiguous<Leaf>) {
#if IMPEL_HAS_CUDA
      if constexpr (Space == space::device && !device_system<iterator_system_t<Leaf>>) {
        if (screened) gpu::screen(*screened, detail::address_of(part));
      }
#endif
      return detail::address_of(part);
    } else if constexpr (!random_access<Leaf>) {
      return part;
    } else if constexpr (Space == space::device || wrapped_reference<reference_t<Leaf>> ||
                         !std::is_copy_assignable_v<Leaf>) {
      return foreign_iterator<Leaf, Space>(part);
    } else {
      return part;
    }
  }
};

template <space Space, class Argument>
IMPEL_HOST_DEVICE auto lower(const Argument& argument) {
  return lowering<Space>{}.along(argument);
}

}  // namespace impel::detail
IMPEL_SHARED_CODE_END
