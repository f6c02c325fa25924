// The words in which a range algorithm states what it takes and what it gives.
#pragma once

#include <impel/ranges/operand.h>

#include <functional>

namespace impel::detail {

/// An argument that was left out, or written as `{}`.
struct omitted {};

template <class Argument>
concept is_omitted = std::same_as<std::remove_cvref_t<Argument>, omitted>;

template <class End, class It>
concept ends = iterator<It> && (std::same_as<End, It> || std::sentinel_for<End, It>);

/// Each kind of parameter is a functor that accepts one, two or three arguments and makes one value of them.
namespace signature::takes {

/// A range, or an iterator and a sentinel. It may be endless, if it is walked beside one that is not.
struct open_range {
  template <std::ranges::range Range>
  auto operator()(Range&& range) const {
    return detail::make_operand<Range>(std::ranges::begin(range), std::ranges::end(range));
  }
  template <class It, ends<It> End>
  auto operator()(It first, End last) const {
    return detail::make_operand(first, last);
  }
};

/// The same, with an end.
struct range {
  template <class... Arguments>
    requires(std::invoke_result_t<open_range, Arguments...>::is_bounded)
  auto operator()(Arguments&&... arguments) const {
    return open_range{}(std::forward<Arguments>(arguments)...);
  }
};

/// A range that bounds what is written, or a bare iterator that does not.
struct output : open_range {
  using open_range::operator();
  template <class It>
    requires(iterator<std::remove_cvref_t<It>> && !std::ranges::range<It>)
  auto operator()(It&& first) const {
    return detail::make_operand(first, std::unreachable_sentinel);
  }
};

/// An output that, without a policy, may be the host's while the input is a device's, or the other way round.
struct output_anywhere : output {};

/// An iterator and a number of items.
struct counted {
  template <iterator It, std::integral Count>
  operand<It, It> operator()(It first, Count n) const {
    return {first, detail::length_from(n)};
  }
};

/// `(range, middle)` or `(first, middle, last)`.
struct split_range {
  template <std::ranges::range Range>
    requires std::invocable<range, Range>
  auto operator()(Range&& whole, std::ranges::iterator_t<Range> middle) const {
    return split(range{}(std::forward<Range>(whole)), middle);
  }
  template <class It, ends<It> End>
    requires is_end<End>
  auto operator()(It first, It middle, End last) const {
    return split(range{}(first, last), middle);
  }

 private:
  static auto split(auto whole, auto middle) {
    whole.middle = detail::length_of(whole.origin, middle);
    return whole;
  }
};

/// Any one argument, which may be left out.
template <class Default>
struct optional {
  template <class Argument>
  auto operator()([[maybe_unused]] Argument&& argument) const {
    if constexpr (is_omitted<Argument>) {
      return Default{};
    } else {
      return std::forward<Argument>(argument);
    }
  }
};
using projection = optional<identity<>>;
using order = optional<less<>>;
using equality = optional<equal_to<>>;

/// Any one argument.
struct value {
  template <class Argument>
    requires(!is_omitted<Argument>)
  auto operator()(Argument&& argument) const {
    return std::forward<Argument>(argument);
  }
};
using function = value;

}  // namespace signature::takes

/// Each kind of result is a functor of what the classic algorithm returned, and of the parameters.
namespace signature::gives {

struct value {
  auto operator()(auto result, const auto&... /*parameters*/) const { return result; }
};

struct end {
  auto operator()(const auto& /*result*/, const auto& in, const auto&... /*rest*/) const { return in.stop(); }
};

struct position {
  auto operator()(const auto& it, const auto& in, const auto&... /*rest*/) const { return in.position(it); }
};

/// The items before a position, and the items from it on.
struct head {
  auto operator()(const auto& it, const auto& in, const auto&... /*rest*/) const {
    return in.subrange(0, in.offset(it));
  }
};
struct tail {
  auto operator()(const auto& it, const auto& in, const auto&... /*rest*/) const { return in.subrange(in.offset(it)); }
};

/// Where a needle, or a number of repeats, was found.
struct match {
  template <class Needle>
  auto operator()(const auto& it, const auto& in, const Needle& needle, const auto&... /*rest*/) const {
    if constexpr (is_operand<Needle>) {
      return in.subrange(in.offset(it), needle.size);
    } else {
      return in.subrange(in.offset(it), static_cast<index>(needle));
    }
  }
};

/// One of the standard's result structs, of the types of `members`.
template <template <class...> class Result, class... Members>
Result<Members...> make(Members... members) {
  return {std::move(members)...};
}

struct min_max {
  auto operator()(const auto& pair, const auto& in, const auto&... /*rest*/) const {
    return std::ranges::min_max_result<decltype(in.stop())>{in.position(pair.first), in.position(pair.second)};
  }
};

struct in_in {
  auto operator()(const auto& pair, const auto& a, const auto& b, const auto&... /*rest*/) const {
    return gives::make<std::ranges::in_in_result>(a.position(pair.first), b.position(pair.second));
  }
};

struct in_out {
  auto operator()(const auto& it, const auto& in, const auto& out, const auto&... /*rest*/) const {
    return gives::make<std::ranges::in_out_result>(in.stop(), out.position(it));
  }
};

struct in_in_out {
  auto operator()(const auto& it, const auto& a, const auto& b, const auto& out, const auto&... /*rest*/) const {
    return gives::make<std::ranges::in_in_out_result>(a.stop(), b.stop(), out.position(it));
  }
};

struct in_out_out {
  auto operator()(const auto& pair, const auto& in, const auto& a, const auto& b, const auto&... /*rest*/) const {
    return gives::make<std::ranges::in_out_out_result>(in.stop(), a.position(pair.first), b.position(pair.second));
  }
};

}  // namespace signature::gives
}  // namespace impel::detail

namespace impel::ranges {
namespace takes = detail::signature::takes;
namespace gives = detail::signature::gives;
}  // namespace impel::ranges
