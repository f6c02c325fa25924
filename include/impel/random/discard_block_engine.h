// An engine that weakens another's correlations by throwing most of its numbers away.
#pragma once

#include <impel/random/engine_bounds.h>
#include <impel/random/state_text.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel {
namespace random {

/// Gives the first `R` of every `P` numbers of `Engine`.
template <class Engine, std::size_t P, std::size_t R>
class discard_block_engine {
  static_assert(0 < R && R <= P, "impel: a discard-block engine needs 0 < r <= p");

 public:
  using base_type = Engine;
  using result_type = typename Engine::result_type;

  static constexpr std::size_t block_size = P, used_block = R;
  static constexpr detail::engine_bound<result_type, detail::engine_min<Engine>> min{};
  static constexpr detail::engine_bound<result_type, detail::engine_max<Engine>> max{};

  discard_block_engine() = default;
  IMPEL_HOST_DEVICE constexpr explicit discard_block_engine(const Engine& base) : base_(base) {}
  IMPEL_HOST_DEVICE constexpr explicit discard_block_engine(result_type value) : base_(value) {}

  /// Restarts the sequence.
  IMPEL_HOST_DEVICE constexpr void seed() { *this = discard_block_engine(); }
  IMPEL_HOST_DEVICE constexpr void seed(result_type value) { *this = discard_block_engine(value); }

  IMPEL_HOST_DEVICE constexpr result_type operator()() {
    if (used_ == R) {
      base_.discard(P - R);
      used_ = 0;
    }
    ++used_;
    return base_();
  }

  /// Skips `n` numbers, about as fast as the base engine does.
  IMPEL_HOST_DEVICE constexpr void discard(unsigned long long n) {
    // In pieces, so that the count of the base engine's numbers cannot overflow.
    constexpr unsigned long long most = (~0ULL / P - 2) * R;
    while (n > 0) {
      const unsigned long long piece = n < most ? n : most, gaps = (used_ + piece - 1) / R;
      base_.discard(piece + gaps * (P - R));
      used_ = static_cast<std::size_t>(used_ + piece - gaps * R);
      n -= piece;
    }
  }

  IMPEL_HOST_DEVICE constexpr const Engine& base() const { return base_; }

  friend bool operator==(const discard_block_engine&, const discard_block_engine&) = default;

  template <class Char, class Traits>
  friend auto& operator<<(std::basic_ostream<Char, Traits>& out, const discard_block_engine& engine) {
    return detail::state_text(out).write(engine.base_).write(engine.used_).stream();
  }

  template <class Char, class Traits>
  friend auto& operator>>(std::basic_istream<Char, Traits>& in, discard_block_engine& engine) {
    discard_block_engine parsed;
    return detail::state_text(in).read(parsed.base_).read(parsed.used_, R).commit(engine, parsed);
  }

 private:
  Engine base_;
  std::size_t used_ = 0;
};

}  // namespace random

using random::discard_block_engine;

}  // namespace impel
IMPEL_SHARED_CODE_END
