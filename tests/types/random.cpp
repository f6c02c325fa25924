// Engines and distributions inside an algorithm's functor, which on a GPU is device code.
#include <impel/random.h>
#include <impel/tabulate.h>

#include <cmath>

#include "support/testing.h"

namespace {

template <class Engine>
IMPEL_HOST_DEVICE std::uint64_t number_after(std::uint64_t skipped) {
  Engine engine(12345);
  const Engine start = engine;
  engine.discard(skipped);
  return engine() - Engine::min + (engine == start ? Engine::max() : 0);
}

struct draw_from_each {
  IMPEL_HOST_DEVICE std::uint64_t operator()(std::ptrdiff_t i) const {
    const std::uint64_t skipped = (std::uint64_t{1} << (i / 4 * 3)) - 1;
    impel::minstd_rand engine(static_cast<unsigned>(i));
    switch (i % 4) {
      case 0: return number_after<impel::minstd_rand>(skipped) + impel::uniform_int_distribution<int>(0, 9999)(engine);
      case 1: return number_after<impel::taus88>(skipped);
      case 2: return number_after<impel::ranlux24>(skipped);
      default: return number_after<impel::ranlux48>(skipped);
    }
  }
};

/// Normal values at even positions, and uniform ones of the same mean and variance at odd ones.
struct draw_real {
  IMPEL_HOST_DEVICE float operator()(std::ptrdiff_t i) const {
    impel::default_random_engine engine;
    engine.discard(2 * i);
    if (i % 2 == 0) return impel::normal_distribution<float>(3, 2)(engine);
    return impel::uniform_real_distribution<float>(-0.4641F, 6.4641F)(engine);
  }
};

}  // namespace

IMPEL_TEST("engines give the same numbers on every backend") {
  test::vector<TestType, std::uint64_t> numbers(80);
  impel::tabulate(numbers.begin(), numbers.end(), draw_from_each{});
  std::vector<std::uint64_t> expected(numbers.size());
  for (std::ptrdiff_t i = 0; i < std::ssize(expected); ++i) expected[i] = draw_from_each{}(i);
  REQUIRE_ITEMS(numbers, expected);
}

IMPEL_TEST("real distributions have their mean, variance and tails") {
  constexpr int n = 20'000;
  test::vector<TestType, float> drawn(2 * std::size_t{n});
  impel::tabulate(drawn.begin(), drawn.end(), draw_real{});
  const auto values = test::download(drawn);
  for (const int uniform : {0, 1}) {
    double sum = 0, squares = 0, beyond_two_deviations = 0;
    for (int i = uniform; i < 2 * n; i += 2) {
      const double error = values[i] - 3.0;
      sum += error;
      squares += error * error;
      beyond_two_deviations += std::abs(error) > 4;
    }
    CHECK(std::abs(sum / n) < 0.06);
    CHECK(std::abs(squares / n - 4) < 0.15);
    CHECK(std::abs(beyond_two_deviations / n - (uniform ? 0 : 0.0455)) < 0.006);
  }
}
