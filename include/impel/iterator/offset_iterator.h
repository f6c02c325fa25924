// An iterator that is shifted by an offset, which may be read from memory.
#pragma once

#include <impel/iterator/iterator_adaptor.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel {

/// Acts as `it + offset` if `Offset` is a number, which then counts its moves. If `Offset` is an iterator it acts as
/// `it + *offset`, read at each access, so that earlier work in a stream can decide where a range starts.
template <class It, class Offset = iterator_difference_t<It>>
class offset_iterator : public iterator_adaptor<offset_iterator<It, Offset>, It> {
  using difference = iterator_difference_t<It>;

 public:
  IMPEL_HOST_DEVICE constexpr offset_iterator()
    requires(std::is_default_constructible_v<It> && std::is_default_constructible_v<Offset>)
      : offset_() {}
  IMPEL_HOST_DEVICE constexpr offset_iterator(It it, Offset offset = {})
      : offset_iterator::iterator_adaptor(it), offset_(offset) {}

  IMPEL_HOST_DEVICE constexpr const Offset& offset() const { return offset_; }
  IMPEL_HOST_DEVICE constexpr Offset& offset() { return offset_; }

 private:
  friend class iterator_core_access;

  IMPEL_HOST_DEVICE constexpr difference shift() const {
    if constexpr (detail::iterator<Offset>) {
      const detail::value_t<Offset> value = *offset_;
      return static_cast<difference>(value);
    } else {
      return static_cast<difference>(offset_);
    }
  }

  IMPEL_HOST_DEVICE constexpr detail::reference_t<It> dereference() const { return *(this->base() + shift()); }
  IMPEL_HOST_DEVICE constexpr void increment() { advance(1); }
  IMPEL_HOST_DEVICE constexpr void decrement() { advance(-1); }
  IMPEL_HOST_DEVICE constexpr void advance(difference n) {
    if constexpr (detail::iterator<Offset>) {
      this->base_reference() += n;
    } else {
      offset_ += static_cast<Offset>(n);
    }
  }
  IMPEL_HOST_DEVICE constexpr bool equal(const offset_iterator& other) const { return distance_to(other) == 0; }

  /// An offset that both ends share is not read: it may not have been computed yet.
  IMPEL_HOST_DEVICE constexpr difference distance_to(const offset_iterator& other) const {
    return other.base() - this->base() + (other.offset_ == offset_ ? 0 : other.shift() - shift());
  }

  Offset offset_;
};

template <class It>
offset_iterator(It) -> offset_iterator<It>;

namespace detail {

template <class It, class Offset, class Map>
IMPEL_HOST_DEVICE constexpr auto rebuild(const offset_iterator<It, Offset>& whole, Map& map) {
  if constexpr (iterator<Offset>) {
    auto base = map.aside(whole.base());
    auto offset = map.aside(whole.offset());
    return offset_iterator<decltype(base), decltype(offset)>(base, offset);
  } else {
    return map.along(whole.base() + static_cast<iterator_difference_t<It>>(whole.offset()));
  }
}

}  // namespace detail
}  // namespace impel
IMPEL_SHARED_CODE_END
