// impel::complex against std::complex, in host code and inside algorithms.
#include <impel/complex.h>
#include <impel/reduce.h>
#include <impel/tabulate.h>

#include <sstream>

#include "support/testing.h"

namespace {

using complexf = impel::complex<float>;
using complexd = impel::complex<double>;

// Each is an expression in `z`, `w` and `x` that means the same for both libraries' types.
// clang-format off
#define EXPRESSIONS                                                                                              \
  +z, -z, z + w, z + x, x + z, z - w, z - x, x - z, z * w, z * x, x * z, z / w, z / x, x / z,                    \
  abs(z), arg(z), norm(z), conj(z), proj(z), exp(z), log(z), log10(z), sqrt(z), pow(z, w), pow(z, x), pow(x, z), \
  sin(z), cos(z), tan(z), sinh(z), cosh(z), tanh(z), asin(z), acos(z), atan(z), asinh(z), acosh(z), atanh(z),    \
  polar(x, z.real())
// clang-format on
constexpr std::ptrdiff_t expression_count = 39;

IMPEL_HOST_DEVICE complexd in_quadrant(std::ptrdiff_t quadrant) {
  return {quadrant % 2 == 0 ? 0.75 : -1.25, quadrant / 2 == 0 ? 0.5 : -2.0};
}

struct evaluate {
  IMPEL_HOST_DEVICE complexd operator()(std::ptrdiff_t i) const {
    using impel::polar;
    const complexd z = in_quadrant(i / expression_count), w(1.5, -0.25);
    const double x = 2.5;
    const complexd results[expression_count] = {EXPRESSIONS};
    return results[i % expression_count];
  }
};

}  // namespace

IMPEL_TEST("complex functions agree with the standard's in every quadrant") {
  test::vector<TestType, complexd> results(4 * expression_count);
  impel::tabulate(results.begin(), results.end(), evaluate{});
  const auto actual = test::download(results);
  for (std::ptrdiff_t i = 0; i < std::ssize(actual); ++i) {
    using std::polar;
    const std::complex<double> z = in_quadrant(i / expression_count), w(1.5, -0.25);
    const double x = 2.5;
    const std::vector<std::complex<double>> expected{EXPRESSIONS};
    CAPTURE(i / expression_count, i % expression_count);
    CHECK(impel::abs(actual[i] - complexd(expected.at(i % expression_count))) < 1e-12);
  }
}

IMPEL_TEST("complex items can be reduced") {
  const test::vector<TestType, complexd> items(1000, complexd(1, -2));
  CHECK(impel::reduce(items.begin(), items.end()) == complexd(1000, -2000));
}

TEST_CASE("complex is a trivial pair, aligned to its size") {
  STATIC_REQUIRE((sizeof(complexf) == 8 && alignof(complexf) == 8 && alignof(complexd) == 16));
  STATIC_REQUIRE((std::is_trivially_copyable_v<complexd> && std::is_trivially_default_constructible_v<complexd>));
  CHECK(complexf{} == 0);

  volatile complexf shared = {1, 2};
  shared.imag(shared.real() + 4);
  CHECK(shared.imag() == 5);
}

TEST_CASE("complex arithmetic mixes types") {
  const complexf f(1, 2);
  const complexd d(0.1, 4);
  STATIC_REQUIRE(std::is_same_v<decltype(f * d), complexd>);
  STATIC_REQUIRE(std::is_same_v<decltype(0.5 - f), complexd>);
  STATIC_REQUIRE(std::is_same_v<decltype(pow(f, 2)), complexf>);
  STATIC_REQUIRE(std::is_same_v<decltype(impel::polar(1.0F, 0.5)), complexd>);
  CHECK(f + d == complexd(1.1, 6));
  CHECK(2 * f == complexd(2, 4));
  CHECK(abs(pow(f, 2) - f * f) < 1e-5F);
  CHECK(impel::polar(-2.0) == -2);
  CHECK((f != 1 && 3 == complexf(3) && complexf(d) != d));

  complexf z = 1;
  z += complexd(1, 4);
  z *= 2;
  z -= std::complex<float>(1, 2);
  z /= 3.0;
  CHECK(z == f);
}

TEST_CASE("complex division does not overflow on the way") {
  const complexf huge(3e30F, 4e30F);
  CHECK(abs(huge / huge - 1) < 1e-6F);
}

TEST_CASE("complex converts to and from the standard's, and streams like it") {
  const std::complex<double> standard(1.5, -2);
  complexf z = standard;
  CHECK((z == standard && standard == z));
  const std::complex<float> back = z;
  CHECK(back == std::complex<float>(1.5, -2));

  std::stringstream text;
  text << z << " 7 (1,";
  CHECK(text.str() == "(1.5,-2) 7 (1,");
  z = 0;
  CHECK((text >> z && z == standard));
  CHECK((text >> z && z == 7));
  CHECK((!(text >> z) && z == 7));
}
