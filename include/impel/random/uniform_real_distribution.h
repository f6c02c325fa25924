// Real numbers spread evenly over an interval.
#pragma once

#include <impel/random/distribution.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel {
namespace random {

/// Gives Thrust's values from `a` up to `b`, one for each number of the engine. Rounding may reach `b` itself.
template <class Real = double>
class uniform_real_distribution : public detail::distribution<uniform_real_distribution<Real>, Real> {
  using base = detail::distribution<uniform_real_distribution, Real>;

 public:
  IMPEL_HOST_DEVICE constexpr uniform_real_distribution() : base(0, 1) {}
  IMPEL_HOST_DEVICE constexpr explicit uniform_real_distribution(Real a, Real b = 1) : base(a, b) {}
  IMPEL_HOST_DEVICE explicit uniform_real_distribution(const pair<Real, Real>& ends) : base(ends.first, ends.second) {}

  template <class Engine>
  IMPEL_HOST_DEVICE Real operator()(Engine& engine) const {
    return detail::draw_fraction<Real>(engine) * (b() - a()) + a();
  }
  template <class Engine>
  IMPEL_HOST_DEVICE Real operator()(Engine& engine, const pair<Real, Real>& ends) const {
    return uniform_real_distribution(ends)(engine);
  }

  IMPEL_HOST_DEVICE Real a() const { return this->first_; }
  IMPEL_HOST_DEVICE Real b() const { return this->second_; }
  IMPEL_HOST_DEVICE Real min() const { return a(); }
  IMPEL_HOST_DEVICE Real max() const { return b(); }
};

}  // namespace random

using random::uniform_real_distribution;

}  // namespace impel
IMPEL_SHARED_CODE_END
