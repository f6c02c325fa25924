// An engine that joins two others into one with a longer period.
#pragma once

#include <impel/random/engine_bounds.h>
#include <impel/random/state_text.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel {
namespace detail {

/// The most that `(x << a_shift) ^ (y << b_shift)` can be, with x up to `a` and y up to `b`.
template <class UInt>
IMPEL_HOST_DEVICE constexpr UInt largest_xor(UInt a, std::size_t a_shift, UInt b, std::size_t b_shift) {
  constexpr UInt ones = low_bits<UInt, 8 * sizeof(UInt)>;
  a = static_cast<UInt>((a < (ones >> a_shift) ? a : ones >> a_shift) << a_shift);
  b = static_cast<UInt>((b < (ones >> b_shift) ? b : ones >> b_shift) << b_shift);
  // Only one operand needs a bit that both bounds have. The other is then free to fill in all the lower bits.
  UInt free = 0;
  for (UInt shared = a & b; shared != 0; shared >>= 1) free |= shared;
  return static_cast<UInt>(a | b | (free & (ones << (a_shift < b_shift ? a_shift : b_shift))));
}

}  // namespace detail

namespace random {

/// Gives the exclusive or of two engines' numbers, each counted from its least and shifted left.
template <class Engine1, std::size_t Shift1, class Engine2, std::size_t Shift2 = 0>
class xor_combine_engine {
 public:
  using base1_type = Engine1;
  using base2_type = Engine2;
  using result_type =
      typename std::conditional_t<(sizeof(typename Engine2::result_type) > sizeof(typename Engine1::result_type)),
                                  Engine2, Engine1>::result_type;

  static constexpr std::size_t shift1 = Shift1, shift2 = Shift2;
  static constexpr detail::engine_bound<result_type, 0> min{};
  static constexpr detail::engine_bound<result_type,
                                        detail::largest_xor<result_type>(detail::engine_span<Engine1>, Shift1,
                                                                         detail::engine_span<Engine2>, Shift2)>
      max{};

  xor_combine_engine() = default;
  IMPEL_HOST_DEVICE constexpr xor_combine_engine(const Engine1& base1, const Engine2& base2)
      : base1_(base1), base2_(base2) {}
  IMPEL_HOST_DEVICE constexpr xor_combine_engine(result_type value)
      : base1_(static_cast<typename Engine1::result_type>(value)),
        base2_(static_cast<typename Engine2::result_type>(value)) {}

  /// Restarts the sequence. Both engines get the same seed.
  IMPEL_HOST_DEVICE constexpr void seed() { *this = xor_combine_engine(); }
  IMPEL_HOST_DEVICE constexpr void seed(result_type value) { *this = xor_combine_engine(value); }

  IMPEL_HOST_DEVICE constexpr result_type operator()() {
    const result_type first = detail::draw(base1_), second = detail::draw(base2_);
    return static_cast<result_type>((first << Shift1) ^ (second << Shift2));
  }

  /// Skips `n` numbers, as fast as the two engines do.
  IMPEL_HOST_DEVICE constexpr void discard(unsigned long long n) {
    base1_.discard(n);
    base2_.discard(n);
  }

  IMPEL_HOST_DEVICE constexpr const Engine1& base1() const { return base1_; }
  IMPEL_HOST_DEVICE constexpr const Engine2& base2() const { return base2_; }

  friend bool operator==(const xor_combine_engine&, const xor_combine_engine&) = default;

  template <class Char, class Traits>
  friend auto& operator<<(std::basic_ostream<Char, Traits>& out, const xor_combine_engine& engine) {
    return detail::state_text(out).write(engine.base1_).write(engine.base2_).stream();
  }

  template <class Char, class Traits>
  friend auto& operator>>(std::basic_istream<Char, Traits>& in, xor_combine_engine& engine) {
    xor_combine_engine parsed;
    return detail::state_text(in).read(parsed.base1_).read(parsed.base2_).commit(engine, parsed);
  }

 private:
  Engine1 base1_;
  Engine2 base2_;
};

}  // namespace random

using random::xor_combine_engine;

}  // namespace impel
IMPEL_SHARED_CODE_END
