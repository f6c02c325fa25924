// The standard library as a contestant: its algorithms, with a policy and in Thrust's argument order.
#pragma once

#include <algorithm>
#include <execution>
#include <memory>
#include <numeric>
#include <random>

namespace bench::lib {

using namespace std;

#define BENCH_TAKES_NO_POLICY(name) \
  auto name(auto& /*policy*/, auto... arguments) { return std::name(arguments...); }
BENCH_TAKES_NO_POLICY(binary_search)
BENCH_TAKES_NO_POLICY(equal_range)
BENCH_TAKES_NO_POLICY(lower_bound)
BENCH_TAKES_NO_POLICY(partition_point)
BENCH_TAKES_NO_POLICY(shift_left)
BENCH_TAKES_NO_POLICY(shift_right)
BENCH_TAKES_NO_POLICY(shuffle)
BENCH_TAKES_NO_POLICY(upper_bound)
#undef BENCH_TAKES_NO_POLICY

auto inner_product(auto& policy, auto... arguments) { return std::transform_reduce(policy, arguments...); }

auto transform_reduce(auto& policy, auto first, auto last, auto f, auto init, auto op) {
  return std::transform_reduce(policy, first, last, init, op, f);
}

auto transform_inclusive_scan(auto& policy, auto first, auto last, auto out, auto f, auto op) {
  return std::transform_inclusive_scan(policy, first, last, out, op, f);
}

auto transform_exclusive_scan(auto& policy, auto first, auto last, auto out, auto f, auto init, auto op) {
  return std::transform_exclusive_scan(policy, first, last, out, init, op, f);
}

}  // namespace bench::lib
