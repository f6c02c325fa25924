// impel beside the rest of a CUDA program: streams, threads, graphs, contexts and resets.
#include <impel/copy.h>
#include <impel/device_vector.h>
#include <impel/find.h>
#include <impel/random.h>
#include <impel/reduce.h>
#include <impel/scan.h>
#include <impel/shuffle.h>
#include <impel/sort.h>

#include <cuda.h>

#include <algorithm>
#include <future>
#include <map>
#include <numeric>
#include <utility>

#include "support/gpu.h"
#include "support/testing.h"

namespace {

struct is_odd {
  __host__ __device__ bool operator()(int x) const { return x % 2 == 1; }
};

struct by_low_byte {
  __host__ __device__ bool operator()(int a, int b) const { return a % 256 < b % 256; }
};

using test::stream;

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

/// Runs until the host raises the flag, or for two seconds.
__global__ void await_flag(volatile int* flag) {
  for (int turn = 0; turn < 20'000 && *flag == 0; ++turn) __nanosleep(100'000);
}

template <class Function>
Function* from_driver(const char* name) {
  void* function = nullptr;
  REQUIRE(cudaGetDriverEntryPointByVersion(name, &function, 11000, cudaEnableDefault, nullptr) == cudaSuccess);
  return reinterpret_cast<Function*>(function);
}

}  // namespace

TEST_CASE("the first calls with scratch do not wait for another stream's work", "[overlap]") {
  const auto input = test::random_items<int>(longest(), 1000);
  tally job(longest());
  job.keys = input;
  impel::sort(job.odd.begin(), job.odd.end());  // Loading a kernel may wait for the device.
  int* flag = nullptr;
  REQUIRE(cudaMallocHost(&flag, sizeof(int)) == cudaSuccess);
  *flag = 0;
  const stream busy;
  await_flag<<<1, 1, 0, busy.get()>>>(flag);
  impel::sort(job.keys.begin(), job.keys.end());
  CHECK(cudaStreamQuery(busy.get()) == cudaErrorNotReady);
  *flag = 1;
  busy.wait();
  cudaFreeHost(flag);
  REQUIRE(impel::is_sorted(job.keys.begin(), job.keys.end()));
}

TEST_CASE("a chain of calls with lengths on the device replays as a graph on new data") {
  const std::ptrdiff_t n = GENERATE(longest(), longest() * 30);
  tally job(n);
  const stream queue;
  const test::graph graph(queue, [&] { job.enqueue(queue.get()); });
  for (const std::uint64_t distinct : {1'000'000, 1, 7}) {
    const auto input = test::random_items<int>(n, distinct, distinct);
    impel::copy(input.begin(), input.end(), job.keys.begin());
    graph.replay();
    job.require_counts_of(input);
  }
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

// Hidden, since it takes all of the card's memory for a moment.
TEST_CASE("the application can allocate all that idle scratch holds", "[.][whole_card]") {
  const auto free_bytes = [] {
    std::size_t free = 0, total = 0;
    REQUIRE(cudaMemGetInfo(&free, &total) == cudaSuccess);
    return free;
  };
  constexpr std::size_t n = 1 << 28, slack = 256 << 20;
  impel::device_vector<int> keys(n);
  const stream queue;
  const auto require_reclaimed_after = [&](auto call) {
    const std::size_t before = free_bytes();
    call(impel::cuda::par.on(queue.get()));
    REQUIRE(free_bytes() < before - n * sizeof(int) + slack);
    void* all = nullptr;
    REQUIRE(cudaMalloc(&all, before - slack) == cudaSuccess);

    // Now the scratch is what does not fit.
    const int first = keys.front();
    REQUIRE_THROWS_AS(call(impel::cuda::par.on(queue.get())), std::bad_alloc);
    REQUIRE(keys.front() == first);
    cudaFree(all);
  };
  require_reclaimed_after([&](auto policy) { impel::sort(policy, keys.begin(), keys.end()); });
  // This one frees its scratch after its last kernel has ended.
  require_reclaimed_after(
      [&](auto policy) { impel::shuffle(policy, keys.begin(), keys.end(), impel::default_random_engine()); });
}

TEST_CASE("threads use their own default streams at once") {
  const auto input = test::random_items<int>(longest(), 1000);
  std::vector<tally> jobs(4, tally(longest()));
  std::vector<std::future<cudaError_t>> ends;
  ends.reserve(jobs.size());
  for (tally& job : jobs) job.keys = input;
  for (tally& job : jobs) {
    ends.push_back(std::async(std::launch::async, [&job] {
      for (int round = 0; round < 10; ++round) job.enqueue(cudaStreamPerThread);
      return cudaStreamSynchronize(cudaStreamPerThread);
    }));
  }
  for (auto& end : ends) REQUIRE(end.get() == cudaSuccess);
  for (const tally& job : jobs) job.require_counts_of(input);
}

TEST_CASE("calls do not spoil another thread's capture") {
  const auto input = test::random_items<int>(longest(), 1000);
  tally job(longest());
  job.keys = input;
  const stream captured, other;
  const auto work = [&] {
    const auto policy = impel::cuda::par.on(other.get());
    job.enqueue(other.get());
    impel::sort(policy, job.keys.begin(), job.keys.end());
    return impel::reduce(policy, job.ones.begin(), job.ones.end());
  };
  const test::graph graph(captured, [&] { CHECK(std::async(std::launch::async, work).get() == longest()); });
  job.require_counts_of(input);
}

TEST_CASE("calls work on a device that has no memory pools") {
  const auto input = test::random_items<int>(longest(), 1000);
  tally job(longest());
  job.keys = input;
  cudaMemPool_t& pool = impel::detail::gpu::current_state().pool;
  const auto real = std::exchange(pool, nullptr);
  CHECK_NOTHROW(job.enqueue(nullptr));
  pool = real;
  job.require_counts_of(input);
}

TEST_CASE("calls follow the current device and context") {
  const auto input = test::random_items<int>(longest(), 1000);
  const auto check = [&] {
    tally job(longest());
    job.keys = input;
    job.enqueue(nullptr);
    job.require_counts_of(input);
    REQUIRE(sum_of_three() == 6);
  };
  int devices = 0;
  REQUIRE(cudaGetDeviceCount(&devices) == cudaSuccess);
  while (devices-- > 0) {
    REQUIRE(cudaSetDevice(devices) == cudaSuccess);
    check();
  }
  CUcontext second = nullptr;
  REQUIRE(from_driver<CUresult(CUcontext*, unsigned, CUdevice)>("cuCtxCreate")(&second, 0, 0) == CUDA_SUCCESS);
  check();
  REQUIRE(from_driver<CUresult(CUcontext)>("cuCtxDestroy")(second) == CUDA_SUCCESS);
  REQUIRE(cudaSetDevice(0) == cudaSuccess);
  check();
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
