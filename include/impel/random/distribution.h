// What the distributions share: two parameters, and a way from an engine's number to a fraction.
#pragma once

#include <impel/pair.h>
#include <impel/random/engine_bounds.h>
#include <impel/random/state_text.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

// Device code may not call the functions of `std::numeric_limits`.
template <class T>
inline constexpr T largest = std::numeric_limits<T>::max();

/// One number of `engine`, scaled to lie from 0 to 1. It is 1 only by rounding, if `Real` has too few digits.
template <class Real, class Engine>
IMPEL_HOST_DEVICE Real draw_fraction(Engine& engine) {
  return static_cast<Real>(detail::draw(engine)) / (Real{1} + static_cast<Real>(engine_span<Engine>));
}

/// The base of a distribution of `T` that has two parameters of that type.
template <class Derived, class T>
class distribution {
 public:
  using result_type = T;
  using param_type = impel::pair<T, T>;

  IMPEL_HOST_DEVICE param_type param() const { return {first_, second_}; }
  IMPEL_HOST_DEVICE void param(const param_type& both) {
    first_ = both.first;
    second_ = both.second;
  }

  /// Makes the next value independent of the engine's earlier numbers.
  IMPEL_HOST_DEVICE void reset() {}

  IMPEL_HOST_DEVICE friend bool operator==(const Derived& a, const Derived& b) {
    return a.first_ == b.first_ && a.second_ == b.second_;
  }

  template <class Char, class Traits>
  friend auto& operator<<(std::basic_ostream<Char, Traits>& out, const Derived& from) {
    return state_text(out).write(from.param().first).write(from.param().second).stream();
  }

  template <class Char, class Traits>
  friend auto& operator>>(std::basic_istream<Char, Traits>& in, Derived& to) {
    param_type parsed;
    state_text text(in);
    text.read(parsed.first).read(parsed.second);
    return text.commit(to, Derived(parsed));
  }

 protected:
  IMPEL_HOST_DEVICE constexpr distribution(T first, T second) : first_(first), second_(second) {}

  T first_, second_;
};

}  // namespace impel::detail
IMPEL_SHARED_CODE_END
