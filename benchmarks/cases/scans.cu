// Prefix sums, and sums by key.
#include "library.h"

namespace bench {
namespace {

void add_cases() {
  add<u32, u8, u64>("inclusive_scan", {1, 1},
                    [](auto x) { return lib::inclusive_scan(policy(), x.a, x.a_end, x.out); });
  add("inclusive_scan:misaligned", {1, 1},
      [](auto x) { return lib::inclusive_scan(policy(), x.a + 1, x.a_end, x.out + 3); });
  add("exclusive_scan", {1, 1}, [](auto x) { return lib::exclusive_scan(policy(), x.a, x.a_end, x.out, 7U); });
  add("transform_inclusive_scan", {1, 1},
      [](auto x) { return lib::transform_inclusive_scan(policy(), x.a, x.a_end, x.out, triple{}, add_up{}); });
  add("transform_exclusive_scan", {1, 1},
      [](auto x) { return lib::transform_exclusive_scan(policy(), x.a, x.a_end, x.out, triple{}, 7U, add_up{}); });
#if BENCH_THRUST_API
  add("inclusive_scan_by_key", {2, 1, runs_of_16},
      [](auto x) { return lib::inclusive_scan_by_key(policy(), x.a, x.a_end, x.b, x.out); });
  add("exclusive_scan_by_key", {2, 1, runs_of_16},
      [](auto x) { return lib::exclusive_scan_by_key(policy(), x.a, x.a_end, x.b, x.out); });
  add("reduce_by_key", {2, 0.125, runs_of_16},
      [](auto x) { return lib::reduce_by_key(policy(), x.a, x.a_end, x.b, x.out, x.out2); });
#endif
}

}  // namespace
}  // namespace bench
