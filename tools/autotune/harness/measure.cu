// measure                        prints what the search must know of the step; it needs no GPU
// measure ROUNDS SIZES NAME...   checks the named candidates against the first, and times those that are right
//
// It says "running NAME" before each use of a candidate, so that a fault or a hang can be blamed on that one.
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <list>
#include <sstream>
#include <vector>

#include "harness.h"

namespace autotune {
namespace {

using value_or_item = given_or<value, item>;
static_assert(std::is_trivially_copyable_v<item> && std::is_trivially_copyable_v<value_or_item>,
              "the autotuner takes trivially copyable types");

constexpr cuda::architecture built_for = __CUDA_ARCH_LIST__ / 10;
constexpr unsigned seconds_for_a_call = 60;
constexpr int blocks = 1024, threads = 256;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

__device__ std::uint64_t random_bits(std::uint64_t position) {
  std::uint64_t x = (position + 1) * 0x9e3779b97f4a7c15;
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// Small numbers have exact sums, however a tuning groups them.
template <class T, class Maker = maker>
__device__ T make(std::uint64_t bits, input kind) {
  if constexpr (requires {
                  { Maker{}(bits) } -> std::same_as<T>;
                }) {
    return Maker{}(bits);
  } else {
    static_assert(std::is_constructible_v<T, int>, "this type needs --make, whose result has that very type");
    if (kind == input::small_numbers) return static_cast<T>(static_cast<int>(bits % 41) - 20);
    if constexpr (std::is_integral_v<T>) {
      return static_cast<T>(bits);
    } else {
      return static_cast<T>(static_cast<int>(bits));
    }
  }
}

__device__ std::ptrdiff_t first_position() { return blockIdx.x * threads + threadIdx.x; }

__global__ void fill(arrays a) {
  for (std::ptrdiff_t i = first_position(); i < a.n; i += blocks * threads) {
    // Runs have 8 items and 500 in turn, for 65,536 items each.
    const std::ptrdiff_t seed = work::kind != input::runs_of_keys ? i : i - i % ((i >> 16) % 2 == 0 ? 8 : 500);
    a.in[i] = make<item>(random_bits(seed), work::kind);
    a.values[i] = make<value_or_item>(random_bits(a.n + i), input::small_numbers);
  }
}

template <class T, class Equality = equality>
__device__ bool same(const T& a, const T& b) {
  if constexpr (requires { Equality{}(a, b); }) {
    if (Equality{}(a, b)) return true;
  }
  for (std::size_t i = 0; i < sizeof(T); ++i) {
    if (reinterpret_cast<const char*>(&a)[i] != reinterpret_cast<const char*>(&b)[i]) return false;
  }
  return true;
}

__global__ void compare_outputs(arrays a, arrays b, int* differ) {
  for (std::ptrdiff_t i = first_position(); i < a.n; i += blocks * threads) {
    if (!same(a.out[i], b.out[i]) || !same(a.values_out[i], b.values_out[i])) *differ = 1;
  }
  if (a.counts[0] != b.counts[0] || a.counts[1] != b.counts[1]) *differ = 1;
}

/// Keeps the GPU busy while the host enqueues a call, so that only the GPU's time is measured.
__global__ void hold_stream() {
  for (const long long start = clock64(); clock64() - start < 200'000;) {
  }
}

/// It lives until the program ends.
template <class T>
T* allocate(std::ptrdiff_t n) {
  T* items = nullptr;
  check(cudaMalloc(&items, n * sizeof(T)));
  return items;
}

template <class Work = work, class Less = given_or<functor, compare>>
void sort_halves(const arrays& a) {
  if constexpr (Work::kind == input::sorted_halves) {
    impel::sort(impel::device, a.in, a.in + a.n / 2, Less{});
    impel::sort(impel::device, a.in + a.n / 2, a.in + a.n, Less{});
  }
}

/// The input of one length, and what the reference makes of it.
class problem {
 public:
  problem(std::ptrdiff_t n, call reference)
      : actual_(with_outputs({.n = n, .in = allocate<item>(n), .values = allocate<value_or_item>(n)})),
        expected_(with_outputs(actual_)) {
    fill<<<blocks, threads>>>(actual_);
    sort_halves(actual_);
    clear(expected_);
    reference(expected_);
    check(cudaEventCreate(&start_));
    check(cudaEventCreate(&end_));
    check(cudaDeviceSynchronize());
  }

  bool is_solved_by(call solve) const {
    clear(actual_);
    solve(actual_);
    check(cudaMemset(differ_, 0, sizeof(int)));
    compare_outputs<<<blocks, threads>>>(actual_, expected_, differ_);
    int differ = 1;
    check(cudaMemcpy(&differ, differ_, sizeof(int), cudaMemcpyDeviceToHost));
    return differ == 0;
  }

  float microseconds_of(call solve) const {
    // Untimed, or whichever candidate comes first at a length would be the only one to find the cache cold.
    solve(actual_);
    if (work::in_place) clear(actual_);
    hold_stream<<<1, 1>>>();
    check(cudaEventRecord(start_));
    solve(actual_);
    check(cudaEventRecord(end_));
    check(cudaEventSynchronize(end_));
    float milliseconds = 0;
    check(cudaEventElapsedTime(&milliseconds, start_, end_));
    return 1000 * milliseconds;
  }

 private:
  static arrays with_outputs(arrays a) {
    a.out = allocate<item>(a.n);
    a.values_out = allocate<value_or_item>(a.n);
    a.counts = allocate<std::ptrdiff_t>(2);
    return a;
  }

  /// Removes what an earlier call has left in the outputs.
  static void clear(const arrays& a) {
    const auto reset = [](auto* out, const auto* in, std::ptrdiff_t n) {
      check(work::in_place && in ? cudaMemcpyAsync(out, in, n * sizeof(*out), cudaMemcpyDeviceToDevice)
                                 : cudaMemsetAsync(out, 0x5a, n * sizeof(*out)));
    };
    reset(a.out, a.in, a.n);
    reset(a.values_out, a.values, a.n);
    reset(a.counts, static_cast<std::ptrdiff_t*>(nullptr), 2);
  }

  arrays actual_, expected_;
  int* differ_ = allocate<int>(1);
  cudaEvent_t start_ = nullptr, end_ = nullptr;
};

template <class Usual = work::usual>
void describe() {
  constexpr gpu::tile_tuning usual = Usual{}(built_for);
  int multiple = 1;
  if constexpr (requires { Usual::items_multiple; }) multiple = Usual::items_multiple;
  std::printf("%d %d %d %d %zu %zu %d %d %d\n", usual.threads, usual.items, usual.min_blocks, usual.prefetch_percent,
              sizeof(item), std::is_void_v<value> ? 0 : sizeof(value_or_item), multiple, gpu::threads_of(built_for),
              gpu::blocks_of(built_for));
}

void require_built_for_device() {
  int major = 0, minor = 0;
  check(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 0));
  check(cudaDeviceGetAttribute(&minor, cudaDevAttrComputeCapabilityMinor, 0));
  if (10 * major + minor != built_for)
    throw std::runtime_error("this GPU needs --arch " + std::to_string(10 * major + minor));
}

call announce(const std::string& name) {
  std::printf("running %s\n", name.c_str());
  std::fflush(stdout);
  alarm(seconds_for_a_call);
  return candidates().at(name);
}

void measure(int rounds, const std::string& sizes, std::list<std::string> names) {
  require_built_for_device();
  std::vector<problem> problems;
  for (const std::ptrdiff_t n : {1, 1021, 100'003}) problems.emplace_back(n, announce(names.front()));
  const std::size_t first_timed = problems.size();
  std::istringstream list(sizes);
  for (std::string n; std::getline(list, n, ',');) problems.emplace_back(std::stoll(n), announce(names.front()));

  names.remove_if([&](const std::string& name) {
    for (const problem& one : problems) {
      if (one.is_solved_by(announce(name))) continue;
      std::printf("wrong %s\n", name.c_str());
      return true;
    }
    return false;
  });

  // Candidates take turns, so that a drifting clock treats them alike.
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t i = first_timed; i < problems.size(); ++i) {
      for (const std::string& name : names) {
        const float time = problems[i].microseconds_of(announce(name));
        std::printf("time %s %f\n", name.c_str(), time);
      }
    }
  }
}

}  // namespace
}  // namespace autotune

int main(int argc, char** argv) {
  try {
    if (argc < 4) {
      autotune::describe();
    } else {
      autotune::measure(std::stoi(argv[1]), argv[2], {argv + 3, argv + argc});
    }
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
