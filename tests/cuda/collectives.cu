// The warp and block collectives in users' kernels: on partial tiles, in loops, and with operators that do not commute.
#include <impel/cuda/block.h>
#include <impel/device_vector.h>
#include <impel/iterator/counting_iterator.h>

#include "algorithms/ordering_items.h"

namespace {

using namespace test::ordering;
namespace ours = impel::cuda;

/// The map x -> scale * x + shift. Real ones have an odd scale.
struct affine {
  unsigned scale, shift, tag;

  affine() = default;
  __host__ __device__ explicit affine(std::uint64_t bits) : scale(2 * bits + 1), shift(bits >> 3), tag(bits) {}
  bool operator==(const affine&) const = default;
};

__device__ int saw_unreal_item;

struct compose {
  __host__ __device__ affine operator()(affine first, affine second) const {
#ifdef __CUDA_ARCH__
    if ((first.scale & second.scale & 1) == 0) saw_unreal_item = 1;
#endif
    second.shift += second.scale * first.shift;
    second.scale *= first.scale;
    return second;
  }
};

template <class T>
T* raw(impel::device_vector<T>& items) {
  return items.data().get();
}

template <class T>
struct fold_outputs {
  T *inclusive, *exclusive, *totals;
};

/// One block goes through all the tiles, with no barrier of its own. Each thread writes the totals that it was given.
template <int Threads, int Items, class T, class Op>
__global__ void fold_tiles(const T* in, int n, T init, Op op, fold_outputs<T> out) {
  for (int first = 0; first < n; first += Threads * Items) {
    T mine[Items] = {}, copies[Items] = {};
    ours::block_load<Threads>(in + first, mine, n - first);
    ours::block_load<Threads>(in + first, copies, n - first);
    T* const totals = out.totals + (first / Items + threadIdx.x) * 2;
    if constexpr (Items == 1) {
      const int valid = n - first;
      totals[0] = ours::block_reduce<Threads>(mine[0], op, valid);
      const auto [up_to, total] = ours::block_inclusive_scan<Threads>(mine[0], op, valid);
      const auto [before, carry] = ours::block_exclusive_scan<Threads>(mine[0], init, op, valid);
      totals[1] = total, mine[0] = up_to, copies[0] = before, init = carry;
    } else {
      totals[0] = ours::block_reduce<Threads>(mine, op, n - first < Threads * Items ? n - first : INT_MAX);
      totals[1] = ours::block_inclusive_scan<Threads>(mine, op, n - first);
      init = ours::block_exclusive_scan<Threads>(copies, init, op, n - first);
    }
    if (threadIdx.x > 0) totals[0] = totals[1];  // Only thread 0 is given a reduction.
    ours::block_store<Threads>(out.inclusive + first, mine, n - first);
    ours::block_store<Threads>(out.exclusive + first, copies, n - first);
  }
}

template <int Threads, int Items, class T, class Op>
void require_block_folds(Op op) {
  constexpr int tile = Threads * Items;
  const T init(123), untouched(7);
  for (const int n : {1, 33, tile - 1, tile, 3 * tile + Items * 32, 4 * tile + 1}) {
    const int skew = n % 4, tiles = (n + tile - 1) / tile;
    CAPTURE(Threads, Items, n);
    const auto input = test::random_items<T>(n + skew, 1000, n);
    std::vector<T> inclusive(n + 2, untouched), exclusive = inclusive, totals;
    T carry = init;
    for (int i = 0; i < n; ++i) {
      const T item = input[i + skew];
      inclusive[i + 1] = i % tile == 0 ? item : static_cast<T>(op(inclusive[i], item));
      exclusive[i + 1] = std::exchange(carry, static_cast<T>(op(carry, item)));
      if ((i + 1) % tile == 0 || i + 1 == n) totals.insert(totals.end(), 2 * Threads, inclusive[i + 1]);
    }
    impel::device_vector<T> in = input, up_to = std::vector(n + 2, untouched), before = up_to;
    impel::device_vector<T> folds = std::vector(2 * Threads * tiles, untouched);
    fold_tiles<Threads, Items>
        <<<1, Threads>>>(raw(in) + skew, n, init, op, fold_outputs<T>{raw(up_to) + 1, raw(before) + 1, raw(folds)});
    REQUIRE_ITEMS(up_to, inclusive);
    REQUIRE_ITEMS(before, exclusive);
    REQUIRE_ITEMS(folds, totals);
  }
}

__global__ void load_from_shared_memory(int* out, int count) {
  __shared__ int numbers[256];
  for (unsigned i = threadIdx.x; i < 256; i += blockDim.x) numbers[i] = static_cast<int>(i);
  __syncthreads();
  int mine[4] = {};
  ours::block_load<64>(&numbers[0], mine, count);
  ours::block_store<64>(out, mine, count);
}

template <int Lanes, class T, class Op>
__global__ void fold_lanes(const T* in, int valid, T init, Op op, fold_outputs<T> out) {
  const unsigned i = threadIdx.x;
  const T item = static_cast<int>(i % Lanes) < valid ? in[i] : T{};
  out.totals[i] = ours::from_lane(ours::warp_reduce<Lanes>(item, op, valid), i % 32 / Lanes * Lanes);
  out.inclusive[i] = ours::warp_inclusive_scan<Lanes>(item, op, valid);
  out.exclusive[i] = ours::warp_exclusive_scan<Lanes>(item, init, op, valid);
}

template <int Lanes, class T, class Op>
void require_warp_folds(Op op, const std::vector<T>& input) {
  const T init(123);
  impel::device_vector<T> in = input, up_to = in, before = in, folds = in;
  for (const int valid : {1, 3, Lanes - 1, Lanes}) {
    CAPTURE(Lanes, valid);
    fold_lanes<Lanes><<<1, 64>>>(raw(in), valid, init, op, fold_outputs<T>{raw(up_to), raw(before), raw(folds)});
    const auto inclusive = test::download(up_to), exclusive = test::download(before), totals = test::download(folds);
    bool right = true;
    for (int first = 0; first < 64; first += Lanes) {
      T sum = input[first];
      for (int i = first; i < first + valid; ++i) {
        right &= exclusive[i] == (i == first ? init : op(init, sum));
        if (i > first) sum = op(sum, input[i]);
        right &= inclusive[i] == sum;
      }
      right &= totals[first + Lanes - 1] == sum;
    }
    REQUIRE(right);
  }
}

/// Sorts each tile of a block or of a warp twice: the keys alone, and with their positions.
template <int Threads, int Group, int Items, class Key, class Less>
__global__ void sort_tiles(Key* keys, int* positions, int n, Less less) {
  for (int first = static_cast<int>(threadIdx.x) / Group * Group * Items; first < n; first += Threads * Items) {
    Key alone[Items] = {}, paired[Items] = {};
    int values[Items] = {};
    const int count = n - first;
    if constexpr (Group == Threads) {
      ours::block_load<Threads>(keys + first, alone, count);
      ours::block_load<Threads>(keys + first, paired, count);
      ours::block_load<Threads>(impel::counting_iterator<int>(first), values, count);
      ours::block_sort<Threads>(alone, less, count);
      ours::block_sort_by_key<Threads>(paired, values, less, count);
      ours::block_store<Threads>(keys + first, alone, count);
      ours::block_store<Threads>(impel::device_pointer_cast(positions + first), values, count);
    } else {
      ours::warp_load<Threads>(keys + first, alone, count);
      ours::warp_load<Threads>(keys + first, paired, count);
      ours::warp_load<Threads>(impel::counting_iterator<int>(first), values, count);
      ours::warp_sort<Threads>(alone, less, count);
      ours::warp_sort_by_key<Threads>(paired, values, less, count);
      ours::warp_store<Threads>(keys + first, alone, count);
      ours::warp_store<Threads>(positions + first, values, count);
    }
  }
}

template <int Threads, int Group, int Items>
void require_sorted_tiles() {
  constexpr int tile = Group * Items;
  for (const int n : {1, 45, tile, 5 * tile - 1, 3 * Threads * Items + 2}) {
    CAPTURE(Threads, Group, Items, n);
    const ints input = tagged_items(n, key_counts[1 + n % 2], n);
    ints order = numbers(n), expected = order;
    for (int first = 0; first < n; first += tile) {
      std::stable_sort(order.begin() + first, order.begin() + std::min(first + tile, n),
                       [&](int a, int b) { return key_less{}(input[a], input[b]); });
    }
    for (int i = 0; i < n; ++i) expected[i] = input[order[i]];
    impel::device_vector<int> keys = input, positions(n);
    sort_tiles<Threads, Group, Items><<<1, Threads>>>(raw(keys), raw(positions), n, key_less{});
    REQUIRE_ITEMS(keys, expected);
    REQUIRE_ITEMS(positions, order);
  }
}

void require_only_real_items() {
  int saw = 1;
  REQUIRE(cudaMemcpyFromSymbol(&saw, saw_unreal_item, sizeof(saw)) == cudaSuccess);
  REQUIRE(saw == 0);
}

}  // namespace

TEST_CASE("a block loads, reduces, scans and stores tile after tile") {
  require_block_folds<96, 3, affine>(compose{});
  require_block_folds<1024, 1, affine>(compose{});
  require_block_folds<288, 1, affine>(compose{});
  require_block_folds<256, 8, int>(impel::plus<>{});
  require_block_folds<32, 1, int>(impel::plus<>{});
  require_block_folds<64, 16, int>(impel::plus<>{});
  require_block_folds<64, 48, int>(impel::plus<>{});
  require_block_folds<64, 16, double>(impel::plus<>{});
  require_block_folds<256, 1, double>(impel::plus<>{});
  require_block_folds<384, 4, double>(impel::plus<>{});
  require_block_folds<128, 16, std::uint8_t>(impel::plus<>{});
  require_only_real_items();
}

TEST_CASE("a warp or a group of its lanes reduces and scans") {
  require_warp_folds<32>(compose{}, test::random_items<affine>(64, 1 << 30));
  require_warp_folds<4>(compose{}, test::random_items<affine>(64, 1 << 30));
  require_only_real_items();

  ints small = test::random_items<int>(64, 1000), negative = complements(small);
  require_warp_folds<32>(impel::plus<>{}, negative);
  require_warp_folds<8>(impel::plus<>{}, negative);
  require_warp_folds<32>(impel::minimum<>{}, small);
  require_warp_folds<32>(impel::maximum<>{}, negative);
  require_warp_folds<32>(impel::bit_and<>{}, negative);
  require_warp_folds<32>(impel::bit_or<>{}, small);
  require_warp_folds<32>(impel::bit_xor<>{}, small);
  require_warp_folds<32>(impel::minimum<>{}, std::vector<unsigned>(negative.begin(), negative.end()));
}

TEST_CASE("blocks and warps sort tile after tile, stably") {
  require_sorted_tiles<256, 256, 8>();
  require_sorted_tiles<96, 96, 3>();
  require_sorted_tiles<128, 32, 4>();
  require_sorted_tiles<64, 32, 1>();
}

TEST_CASE("a block sorts NaNs and zeros as sort does") {
  const float nan = std::numeric_limits<float>::quiet_NaN();
  impel::device_vector<float> keys{nan, 0.0F, 2.0F, -nan, -0.0F, -1.0F};
  impel::device_vector<int> positions(6);
  sort_tiles<64, 64, 2><<<1, 64>>>(raw(keys), raw(positions), 6, impel::less<>{});
  REQUIRE_ITEMS(positions, ints{3, 5, 1, 4, 2, 0});
}

TEST_CASE("a block can load from shared memory") {
  impel::device_vector<int> out(201);
  load_from_shared_memory<<<1, 64>>>(raw(out), 201);
  REQUIRE_ITEMS(out, numbers(201));
}
