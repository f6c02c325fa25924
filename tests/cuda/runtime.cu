// impel beside the rest of a CUDA program: streams, threads, graphs, other people's errors and resets.
#include <impel/copy.h>
#include <impel/device_vector.h>
#include <impel/find.h>
#include <impel/iterator/counting_iterator.h>
#include <impel/reduce.h>
#include <impel/scan.h>
#include <impel/sort.h>

#include <algorithm>
#include <future>
#include <map>
#include <numeric>
#include <stdexcept>

#include "support/testing.h"

namespace {

struct is_odd {
  __host__ __device__ bool operator()(int x) const { return x % 2 == 1; }
};

struct by_low_byte {
  __host__ __device__ bool operator()(int a, int b) const { return a % 256 < b % 256; }
};

class stream {
 public:
  stream() { cudaStreamCreateWithFlags(&handle_, cudaStreamNonBlocking); }
  stream(const stream&) = delete;
  stream& operator=(const stream&) = delete;
  ~stream() { cudaStreamDestroy(handle_); }

  cudaStream_t get() const { return handle_; }

 private:
  cudaStream_t handle_ = nullptr;
};

std::ptrdiff_t longest() { return test::lengths(false).back(); }

/// Counts each odd key with no trip to the host.
struct tally {
  explicit tally(std::ptrdiff_t n) : keys(n), odd(n), distinct(n), counts(n), ones(n, 1), lengths(2) {}

  void enqueue(cudaStream_t in) {
    const auto queue = impel::cuda::par_nosync.on(in);
    impel::copy_if(queue.into(lengths.data()), keys.begin(), keys.end(), odd.begin(), is_odd{});
    const auto odd_end = impel::deferred_end(odd.begin(), lengths.data(), std::ssize(keys));
    impel::sort(queue, odd.begin(), odd_end, by_low_byte{});  // Only so that both engines take part.
    impel::sort(queue, odd.begin(), odd_end);
    impel::reduce_by_key(queue.into(lengths.data()), odd.begin(), odd_end, ones.begin(), distinct.begin(),
                         counts.begin());
  }

  void require_counts_of(const std::vector<int>& input) const {
    std::map<int, int> expected;
    for (const int key : input) {
      if (is_odd{}(key)) ++expected[key];
    }
    std::vector<int> expected_keys, expected_counts;
    for (const auto& [key, count] : expected) {
      expected_keys.push_back(key);
      expected_counts.push_back(count);
    }
    const std::ptrdiff_t runs = lengths[0];
    REQUIRE(runs == std::ssize(expected));
    REQUIRE_ITEMS(distinct.begin(), distinct.begin() + runs, expected_keys);
    REQUIRE_ITEMS(counts.begin(), counts.begin() + runs, expected_counts);
  }

  impel::device_vector<int> keys, odd, distinct, counts, ones;
  impel::device_vector<std::ptrdiff_t> lengths;
};

int sum_of_three() {
  const impel::device_vector<int> items{1, 2, 3};
  return impel::reduce(items.begin(), items.end());
}

}  // namespace

TEST_CASE("a chain of calls with lengths on the device replays as a graph on new data") {
  const std::ptrdiff_t n = GENERATE(longest(), longest() * 30);
  tally job(n);
  const stream queue;
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t replay = nullptr;
  REQUIRE(cudaStreamBeginCapture(queue.get(), cudaStreamCaptureModeGlobal) == cudaSuccess);
  job.enqueue(queue.get());
  REQUIRE(cudaStreamEndCapture(queue.get(), &graph) == cudaSuccess);
  REQUIRE(cudaGraphInstantiate(&replay, graph) == cudaSuccess);

  for (const std::uint64_t distinct : {1'000'000, 1, 7}) {
    const auto input = test::random_items<int>(n, distinct, distinct);
    impel::copy(input.begin(), input.end(), job.keys.begin());
    REQUIRE(cudaGraphLaunch(replay, queue.get()) == cudaSuccess);
    REQUIRE(cudaStreamSynchronize(queue.get()) == cudaSuccess);
    job.require_counts_of(input);
  }
  cudaGraphExecDestroy(replay);
  cudaGraphDestroy(graph);
}

TEST_CASE("a call that must wait is refused under capture, which survives") {
  const impel::device_vector<int> items(100, 1);
  const stream queue;
  cudaGraph_t graph = nullptr;
  REQUIRE(cudaStreamBeginCapture(queue.get(), cudaStreamCaptureModeGlobal) == cudaSuccess);
  CHECK_THROWS_AS(impel::reduce(impel::cuda::par_nosync.on(queue.get()), items.begin(), items.end()),
                  impel::system_error);
  REQUIRE(cudaStreamEndCapture(queue.get(), &graph) == cudaSuccess);
  cudaGraphDestroy(graph);
}

TEST_CASE("look-backs on eight streams of four threads do not disturb each other") {
  const auto input = test::random_items<int>(longest() * (test::full_tier ? 8 : 1));
  std::vector<int> expected = input;
  constexpr int rounds = 12;
  for (int round = 0; round < rounds; ++round)
    std::inclusive_scan(expected.begin(), expected.end(), expected.begin(), std::bit_xor<>{});

  const auto run = [&] {
    const stream queues[2];
    impel::device_vector<int> items[2] = {input, input};
    for (int turn = 0; turn < 2 * rounds; ++turn) {
      auto& mine = items[turn % 2];
      impel::inclusive_scan(impel::cuda::par_nosync.on(queues[turn % 2].get()), mine.begin(), mine.end(), mine.begin(),
                            std::bit_xor<>{});
    }
    for (const stream& queue : queues) cudaStreamSynchronize(queue.get());
    return test::download(items[0]) == expected && test::download(items[1]) == expected;
  };
  std::future<bool> right[4];
  for (auto& result : right) result = std::async(std::launch::async, run);
  for (auto& result : right) REQUIRE(result.get());
}

TEST_CASE("status words of an old launch are not trusted when the epoch wraps") {
  const impel::device_vector<int> ones(longest(), 1), twos(longest(), 2);
  impel::device_vector<int> sums(longest());
  const auto last_sum = [&](const impel::device_vector<int>& items) {
    impel::inclusive_scan(items.begin(), items.end(), sums.begin(), std::bit_xor<>{});
    impel::reduce(items.begin(), items.end());
    return impel::find(impel::device, sums.begin(), sums.end(), 3) - sums.begin();
  };
  for (const auto* items : {&ones, &twos, &ones}) {
    REQUIRE(last_sum(*items) == longest());
    REQUIRE(sums.back() == (*items)[0] * (longest() % 2));
    // So the next launch clears the block and has the same epoch as this round's first.
    impel::detail::gpu::current_state().control_blocks.take([](impel::detail::gpu::control_block& block) {
      block.epoch = impel::detail::gpu::control_block::last_epoch;
      return false;
    });
  }
}

TEST_CASE("someone else's error is neither blamed on impel nor swallowed") {
  cudaDeviceProp properties{};
  REQUIRE(cudaGetDeviceProperties(&properties, 99) == cudaErrorInvalidDevice);
  REQUIRE(sum_of_three() == 6);
  REQUIRE(cudaGetLastError() == cudaErrorInvalidDevice);
}

TEST_CASE("a length that forced 32-bit offsets cannot hold is refused") {
  const impel::counting_iterator<long long> first(0);
  const auto narrow = impel::device.offsets(impel::offset_width::bits32);
  REQUIRE_THROWS_AS(impel::reduce(narrow, first, first + (1LL << 32)), std::length_error);
  REQUIRE(impel::reduce(narrow, first, first + 100) == 4950);
}

TEST_CASE("idle scratch is kept for the next call until it is released") {
  const auto reserved = [] {
    std::uint64_t bytes = 0;
    cudaMemPoolGetAttribute(impel::detail::gpu::current_state().pool, cudaMemPoolAttrReservedMemCurrent, &bytes);
    return bytes;
  };
  impel::device_vector<int> keys = test::random_items<int>(1'000'000, 1 << 30);
  impel::sort(impel::cuda::par_nosync, keys.begin(), keys.end());
  REQUIRE(cudaDeviceSynchronize() == cudaSuccess);
  REQUIRE(reserved() >= keys.size() * sizeof(int));
  impel::cuda::release_scratch();
  REQUIRE(reserved() == 0);
}

TEST_CASE("a thread that has made no call can return a temporary buffer") {
  const auto buffer = impel::get_temporary_buffer<int>(impel::device, 100).first;
  const auto give_back = [buffer] {
    impel::return_temporary_buffer(impel::device, buffer, 100);
    return cudaDeviceSynchronize() == cudaSuccess && cudaGetLastError() == cudaSuccess;
  };
  REQUIRE(std::async(std::launch::async, give_back).get());
}

TEST_CASE("calls work again after the device is reset") {
  const auto input = test::random_items<int>(longest(), 1000);
  for (int round = 0; round < 2; ++round) {
    {
      tally job(longest());
      job.keys = input;
      job.enqueue(nullptr);
      job.require_counts_of(input);
      REQUIRE(sum_of_three() == 6);
    }
    REQUIRE(cudaDeviceReset() == cudaSuccess);
  }
}
