// Reductions and scans over ranges. The arguments are in the order of the standard's classic forms.
#pragma once

#include <impel/ranges/algorithm.h>
#include <impel/reduce.h>
#include <impel/scan.h>
#include <impel/transform_reduce.h>
#include <impel/transform_scan.h>

namespace impel::ranges::inline IMPEL_BUILD {

inline constexpr auto reduce =
    detail::algorithm<gives::value(takes::range, takes::optional<detail::omitted>, takes::optional<plus<>>)>(
        []<class Init>(auto policy, auto& in, [[maybe_unused]] Init& init, auto& op) {
          if constexpr (detail::is_omitted<Init>) {
            return impel::reduce(policy, in.begin(), in.end(), detail::value_t<decltype(in.begin())>(), op);
          } else {
            return impel::reduce(policy, in.begin(), in.end(), init, op);
          }
        });

inline constexpr auto transform_reduce =
    detail::algorithm<gives::value(takes::open_range, takes::open_range, takes::value, takes::function,
                                   takes::function)>([](auto policy, auto& a, auto& b, auto& init, auto& op, auto& f) {
      detail::cut_to_shortest(a, b);
      return impel::transform_reduce(policy, a.begin(), a.end(), b.begin(), init, op, f);
    }) |
    detail::algorithm<gives::value(takes::open_range, takes::open_range, takes::value)>(
        [](auto policy, auto& a, auto& b, auto& init) {
          detail::cut_to_shortest(a, b);
          return impel::transform_reduce(policy, a.begin(), a.end(), b.begin(), init);
        }) |
    detail::algorithm<gives::value(takes::range, takes::value, takes::function, takes::function)>(
        [](auto policy, auto& in, auto& init, auto& op, auto& f) {
          return impel::transform_reduce(policy, in.begin(), in.end(), init, op, f);
        });

inline constexpr auto inclusive_scan = detail::algorithm<gives::in_out(
    takes::open_range, takes::output, takes::optional<plus<>>, takes::optional<detail::omitted>)>(
    []<class Init>(auto policy, auto& in, auto& out, auto& op, [[maybe_unused]] Init& init) {
      detail::cut_to_shortest(in, out);
      if constexpr (detail::is_omitted<Init>) {
        return impel::inclusive_scan(policy, in.begin(), in.end(), out.begin(), op);
      } else {
        return impel::inclusive_scan(policy, in.begin(), in.end(), out.begin(), op, init);
      }
    });

inline constexpr auto exclusive_scan =
    detail::algorithm<gives::in_out(takes::open_range, takes::output, takes::value, takes::optional<plus<>>)>(
        [](auto policy, auto& in, auto& out, auto& init, auto& op) {
          detail::cut_to_shortest(in, out);
          return impel::exclusive_scan(policy, in.begin(), in.end(), out.begin(), init, op);
        });

inline constexpr auto transform_inclusive_scan = detail::algorithm<gives::in_out(
    takes::open_range, takes::output, takes::function, takes::function, takes::optional<detail::omitted>)>(
    []<class Init>(auto policy, auto& in, auto& out, auto& op, auto& f, [[maybe_unused]] Init& init) {
      detail::cut_to_shortest(in, out);
      if constexpr (detail::is_omitted<Init>) {
        return impel::transform_inclusive_scan(policy, in.begin(), in.end(), out.begin(), op, f);
      } else {
        return impel::transform_inclusive_scan(policy, in.begin(), in.end(), out.begin(), op, f, init);
      }
    });

inline constexpr auto transform_exclusive_scan =
    detail::algorithm<gives::in_out(takes::open_range, takes::output, takes::value, takes::function, takes::function)>(
        [](auto policy, auto& in, auto& out, auto& init, auto& op, auto& f) {
          detail::cut_to_shortest(in, out);
          return impel::transform_exclusive_scan(policy, in.begin(), in.end(), out.begin(), init, op, f);
        });

}  // namespace impel::ranges::inline IMPEL_BUILD
