// An iterator that visits the items of one range in the order that another gives.
#pragma once

#include <impel/iterator/iterator_adaptor.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel {

/// Gives `elements[*indices]`, to read or to write. It moves and compares as `indices`, its `base()`, does. `elements`
/// is random access. To write in parallel, no index may occur twice.
template <class ElementIt, class IndexIt>
class permutation_iterator
    : public iterator_adaptor<permutation_iterator<ElementIt, IndexIt>, IndexIt, detail::value_t<ElementIt>,
                              detail::common_system_t<ElementIt, IndexIt>, use_default,
                              detail::reference_t<ElementIt>> {
  using adaptor = typename permutation_iterator::iterator_adaptor;

 public:
  permutation_iterator() = default;
  IMPEL_HOST_DEVICE constexpr permutation_iterator(ElementIt elements, IndexIt indices)
      : adaptor(indices), elements_(elements) {}
  template <class OtherElementIt, class OtherIndexIt>
    requires(std::is_convertible_v<OtherElementIt, ElementIt> && std::is_convertible_v<OtherIndexIt, IndexIt>)
  IMPEL_HOST_DEVICE constexpr permutation_iterator(const permutation_iterator<OtherElementIt, OtherIndexIt>& other)
      : adaptor(other.base()), elements_(other.elements()) {}

  IMPEL_HOST_DEVICE constexpr const ElementIt& elements() const { return elements_; }

 private:
  friend class iterator_core_access;

  IMPEL_HOST_DEVICE constexpr detail::reference_t<ElementIt> dereference() const {
    const detail::value_t<IndexIt> position = *this->base();
    return *(elements_ + static_cast<iterator_difference_t<ElementIt>>(position));
  }

  ElementIt elements_;
};

/// Returns a `permutation_iterator` whose i-th item is `elements[indices[i]]`.
template <class ElementIt, class IndexIt>
IMPEL_HOST_DEVICE constexpr permutation_iterator<ElementIt, IndexIt> make_permutation_iterator(ElementIt elements,
                                                                                               IndexIt indices) {
  return {elements, indices};
}

namespace detail {

template <class ElementIt, class IndexIt, class Map>
IMPEL_HOST_DEVICE constexpr auto rebuild(const permutation_iterator<ElementIt, IndexIt>& whole, Map& map) {
  if constexpr (std::is_same_v<Map, lowering<space::device>>) {
    if (map.screened) map.screened->has_look_ups = true;
  }
  return impel::make_permutation_iterator(map.aside(whole.elements()), map.along(whole.base()));
}

}  // namespace detail
}  // namespace impel
IMPEL_SHARED_CODE_END
