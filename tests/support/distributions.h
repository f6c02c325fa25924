// The kinds of keys that sorts meet in practice. Each key is a function of its position, so that the host or a GPU can
// make an input in parallel. Tests and benchmarks share this file, and it depends on neither.
#pragma once

#include <cmath>
#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__
#define TEST_HOST_DEVICE __host__ __device__
#else
#define TEST_HOST_DEVICE
#endif

namespace test {

enum class distribution {
  uniform,
  narrow_range,  ///< 2^20 values, far from zero.
  indices,       ///< Random numbers below n.
  zipf,          ///< Ranks from 1 to n, where rank r comes up in proportion to 1 / r.
  few_distinct,  ///< 16 values.
  all_equal,
  sparse_bits,  ///< Each bit is set one time in eight.
  sorted,
  nearly_sorted,  ///< Sorted, but for one key in a hundred that is random.
  reversed,
  normal,       ///< Floats. Integer keys get their bits, in a form that sorts as they do.
  log_normal,   ///< Likewise.
  morton,       ///< Morton codes of points in 64 clusters of many sizes.
  graph_edges,  ///< The source and target of an edge in a power-law graph, in the two halves of the key.
  word_hashes   ///< The words of a text, from a vocabulary of a million, as the word frequency example packs them.
};

inline constexpr int distribution_count = static_cast<int>(distribution::word_hashes) + 1;

inline const char* name_of(distribution kind) {
  constexpr const char* names[distribution_count] = {
      "uniform",       "narrow_range", "indices", "zipf",       "few_distinct", "all_equal",   "sparse_bits", "sorted",
      "nearly_sorted", "reversed",     "normal",  "log_normal", "morton",       "graph_edges", "word_hashes"};
  return names[static_cast<int>(kind)];
}

/// The keys of one input. Those drawn through floats may differ in their last bits between the host and a GPU.
struct key_source {
  using u64 = std::uint64_t;

  distribution kind;
  u64 n;
  u64 seed = 1;

  /// The key at position `i`, as an integer of up to 64 bits, a `float` or a `double`.
  template <class Key>
  TEST_HOST_DEVICE Key key(u64 i) const {
    constexpr int width = sizeof(Key) < 8 ? 8 * sizeof(Key) : 64;
    if constexpr (std::is_floating_point_v<Key>) {
      if (kind == distribution::normal || kind == distribution::log_normal) return real<Key>(i);
    }
    return static_cast<Key>(bits(i, width));
  }

  /// The key at position `i`, as a number of `width` bits.
  TEST_HOST_DEVICE u64 bits(u64 i, int width) const {
    const u64 all = ~u64{0} >> (64 - width), random = noise(i);
    const auto at_rank = [&](u64 rank) { return n <= all ? rank * (all / n) : rank / (n / all + 1); };
    switch (kind) {
      case distribution::uniform: return random & all;
      case distribution::narrow_range: return all / 3 + random % (u64{1} << (width < 32 ? width / 2 : 20));
      case distribution::indices: return random % n & all;
      case distribution::zipf: return zipf_rank(random, n) & all;
      case distribution::few_distinct: return noise(random % 16, 1) & all;
      case distribution::all_equal: return noise(0) & all;
      case distribution::sparse_bits: return random & noise(i, 1) & noise(i, 2) & all;
      case distribution::sorted: return at_rank(i);
      case distribution::nearly_sorted: return at_rank(random % 100 == 0 ? noise(i, 1) % n : i);
      case distribution::reversed: return at_rank(n - 1 - i);
      case distribution::normal:
      case distribution::log_normal: return ordered_bits(i, width);
      case distribution::morton: return morton_code(i, width);
      case distribution::graph_edges: return edge(i, width);
      case distribution::word_hashes: return word(zipf_rank(random, 1'000'000)) >> (64 - width);
    }
    return 0;
  }

 private:
  TEST_HOST_DEVICE u64 noise(u64 i, u64 stream = 0) const {
    u64 x = (i + 1) * 0x9e3779b97f4a7c15 + (8 * seed + stream) * 0xd1b54a32d192ed03;
    x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
    x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
    return x ^ (x >> 31);
  }

  /// Above 0 and below 1.
  TEST_HOST_DEVICE static double fraction(u64 random) { return (static_cast<double>(random >> 12) + 0.5) * 0x1p-52; }

  TEST_HOST_DEVICE static u64 zipf_rank(u64 random, u64 ranks) {
    return static_cast<u64>(::exp(fraction(random) * ::log(static_cast<double>(ranks + 1))));
  }

  TEST_HOST_DEVICE double gaussian(u64 i, u64 stream) const {
    return ::sqrt(-2 * ::log(fraction(noise(i, stream)))) * ::cos(6.283185307179586 * fraction(noise(i, stream + 1)));
  }

  template <class Real>
  TEST_HOST_DEVICE Real real(u64 i) const {
    return static_cast<Real>(kind == distribution::normal ? gaussian(i, 0) : ::exp(gaussian(i, 0)));
  }

  TEST_HOST_DEVICE u64 ordered_bits(u64 i, int width) const {
    const u64 raw = width > 32 ? __builtin_bit_cast(u64, real<double>(i))
                               : u64{__builtin_bit_cast(std::uint32_t, real<float>(i))} << 32;
    return (raw >> 63 == 1 ? ~raw : raw | u64{1} << 63) >> (64 - width);
  }

  TEST_HOST_DEVICE u64 morton_code(u64 i, int width) const {
    const u64 cluster = noise(i) % 64;
    const int digits = width / 3;
    const auto cells = static_cast<double>(u64{1} << digits), spread = 0.03 / static_cast<double>(1 + cluster % 16);
    u64 code = 0;
    for (u64 axis = 0; axis < 3; ++axis) {
      const double place = 1 + fraction(noise(3 * cluster + axis, 7)) + spread * gaussian(i, 1 + 2 * axis);
      const auto cell = static_cast<u64>(place * cells);
      for (int digit = 0; digit < digits; ++digit) code |= (cell >> digit & 1) << (3 * digit) << axis;
    }
    return code;
  }

  /// A short word is its letters, from the highest byte down. A long one is four letters and a hash. Rare words are
  /// longer.
  TEST_HOST_DEVICE u64 word(u64 rank) const {
    u64 length = 1 + noise(rank, 1) % 4;
    for (u64 rest = rank / 8; rest > 0; rest /= 8) ++length;
    u64 key = length > 7 ? noise(rank, 2) >> 32 | 1 : 0, spelling = noise(rank, 3);
    for (u64 at = 0; at < (length > 7 ? 4 : length); ++at, spelling /= 26)
      key |= ('a' + spelling % 26) << (56 - 8 * at);
    return key;
  }

  /// R-MAT with the Graph 500 weights, and 16 edges a vertex.
  TEST_HOST_DEVICE u64 edge(u64 i, int width) const {
    u64 source = 0, target = 0, random = 0;
    for (int level = 0; level < width / 2 && u64{16} << level < n; ++level) {
      random = level % 8 == 0 ? noise(i, level / 8) : random >> 8;
      const u64 quadrant = random % 256;
      source = 2 * source + (quadrant >= 195 ? 1 : 0);
      target = 2 * target + ((quadrant >= 146 && quadrant < 195) || quadrant >= 243 ? 1 : 0);
    }
    return source << (width / 2) | target;
  }
};

}  // namespace test
