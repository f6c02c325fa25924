// What histograms, top_k and their kin promise on the host alone, and the odds of top_k's lottery.
#include <impel/histogram.h>
#include <impel/run_length_encode.h>
#include <impel/three_way_partition.h>
#include <impel/top_k.h>

#include <atomic>
#include <cmath>
#include <forward_list>
#include <string>

#include "algorithms/ordering_items.h"
#include "host/crews.h"

using namespace test::ordering;

namespace {

using impel::detail::lottery;

/// The chance that `from` to `to` of the winners are among the first `rank` of `n` items.
double chance_of_winners(int from, int to, double rank, double n, double draws) {
  const double log_miss = draws * std::log1p(-rank / n), log_hit = std::log(-std::expm1(log_miss));
  double chance = 0, log_ways = 0;
  for (int hits = 0; hits <= to; ++hits) {
    if (hits >= from) chance += std::exp(log_ways + hits * log_hit + (lottery::groups - hits) * log_miss);
    log_ways += std::log((lottery::groups - hits) / (hits + 1.0));
  }
  return chance;
}

}  // namespace

TEST_CASE("a lottery fails less than once in a billion, also at a deferred end") {
  double worst = 0;
  for (const std::ptrdiff_t bound : {20'000L, 600'000L, 1L << 28, 1L << 36}) {
    for (std::ptrdiff_t k = 1; k < bound / 4; k += k / 3 + 1) {
      for (const lottery::effort effort : {lottery::on_host, lottery::on_device}) {
        const lottery plan = lottery::plan(bound, k, effort, 0);
        for (std::ptrdiff_t n = bound; n > plan.capacity; n = n * 2 / 3) {
          const int rank = plan.pivot_rank(n);
          const double too_few = chance_of_winners(rank + 1, lottery::groups, k, n, plan.draws(n));
          worst = std::max(worst, too_few + chance_of_winners(0, rank, plan.capacity, n, plan.draws(n)));
        }
      }
    }
  }
  REQUIRE(worst > 0);
  REQUIRE(worst < 1e-9);
}

TEST_CASE("top_k compares each item about once, in whatever order they come") {
  constexpr std::ptrdiff_t n = 400'000, k = 200;
  const ints rising = numbers(n);
  for (const ints& input : {rising, ints(rising.rbegin(), rising.rend()), ints(n, 7), tagged_items(n, 1000)}) {
    std::atomic<std::ptrdiff_t> comparisons = 0;
    ints top(k);
    impel::top_k(impel::seq, input.begin(), input.end(), k, top.begin(), [&](int a, int b) {
      ++comparisons;
      return a > b;
    });
    REQUIRE(comparisons < n + n / 2);
  }
}

TEST_CASE("histograms are right on any number of threads") {
  const ints samples = test::random_items<int>(200'000, 1 << 20);
  // Whole tables for all threads, for some of them, and slices of one.
  for (const int bins : {16, 1 << 16, 1 << 18}) {
    ints expected(bins);
    for (const int sample : samples) ++expected[sample / ((1 << 20) / bins)];
    test::for_crews({5}, [&] {
      ints counts(bins, -1);
      impel::histogram_even(test::on_crew, samples.begin(), samples.end(), counts.begin(), counts.end(), 0, 1 << 20);
      REQUIRE_SAME(counts, expected);
    });
  }
}

TEST_CASE("a histogram sees one other sample anywhere in a run") {
  constexpr int n = 200;
  for (const int other : {1, 7}) {
    for (int at = 0; at < n; ++at) {
      ints samples(n, 2), counts(3);
      samples[at] = other;
      impel::histogram_even(impel::seq, samples.begin(), samples.end(), counts.begin(), counts.end(), 0, 3);
      REQUIRE(counts == ints{0, other == 1 ? 1 : 0, n - 1});
    }
  }
}

TEST_CASE("strings are counted and ranked, from lists too") {
  using strings = std::vector<std::string>;
  const auto policy = impel::omp::par;
  const std::forward_list<std::string> words{"pear", "fig", "fig", "apple", "plum"};
  const strings edges{"a", "g", "pl"};
  ints counts(2), lengths;
  impel::histogram_range(policy, words.begin(), words.end(), counts.begin(), counts.end(), edges.begin());
  REQUIRE(counts == ints{3, 1});

  strings heads, early, brief, rest, top(2);
  impel::run_length_encode(policy, words.begin(), words.end(), std::back_inserter(heads), std::back_inserter(lengths));
  REQUIRE(heads == strings{"pear", "fig", "apple", "plum"});
  REQUIRE(lengths == ints{1, 2, 1, 1});
  impel::three_way_partition_copy(
      policy, words.begin(), words.end(), std::back_inserter(early), std::back_inserter(brief),
      std::back_inserter(rest), [](const std::string& word) { return word < "b"; },
      [](const std::string& word) { return word.size() < 4; });
  REQUIRE(std::vector{early, brief, rest} == std::vector<strings>{{"apple"}, {"fig", "fig"}, {"pear", "plum"}});
  impel::top_k(policy, words.begin(), words.end(), 2, top.begin());
  REQUIRE(top == strings{"plum", "pear"});

  strings many;
  for (const int number : test::random_items<int>(20'000, 1 << 30))
    many.push_back(std::to_string(number) + std::string(20, '.'));
  impel::top_k(policy, many.begin(), many.end(), 2, top.begin());
  many = sorted(many, std::greater<>{});
  REQUIRE(top == strings{many[0], many[1]});
}
