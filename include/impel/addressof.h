// `std::addressof` for host and device code.
#pragma once

#include <impel/core/config.h>

namespace impel {

/// The address of `item`, even if its type overloads `&`.
template <class T>
IMPEL_HOST_DEVICE constexpr T* addressof(T& item) noexcept {
  return __builtin_addressof(item);
}

}  // namespace impel
