// Assigns one range to another, with all of a thread's loads in flight before its first store.
#pragma once

#include <impel/core/bind_front.h>
#include <impel/core/mapped.h>
#include <impel/cuda/runtime/launch.cuh>
#include <impel/cuda/tiles/streams.cuh>

namespace impel::detail {
struct discarded;
struct gather_item;
}  // namespace impel::detail

namespace impel::detail::gpu::inline IMPEL_BUILD {

/// Results can wait in registers on their way to such an output.
template <class Out>
concept plain_output = std::is_pointer_v<Out> && std::is_trivially_copyable_v<std::remove_pointer_t<Out>> &&
                       std::is_trivially_default_constructible_v<std::remove_pointer_t<Out>> &&
                       !std::is_volatile_v<std::remove_pointer_t<Out>> && sizeof(std::remove_pointer_t<Out>) <= 16;

/// How many neighbouring results a thread stores as one vector. A run of wider ones would go out in several stores,
/// each of which covers parts of memory sectors.
template <class In, class Out>
inline constexpr int stored_run = 1;
template <class In, plain_output Out>
  requires(vector_items<In, Out> * sizeof(value_t<Out>) <= vector_bytes)
inline constexpr int stored_run<In, Out> = vector_items<In, Out>;

template <class In, class Out>
inline constexpr int results_in_flight = larger(vector_items<In, Out>, 4);
/// An item of a gather takes two trips to memory, so small ones need more in flight. Large ones are faster with fewer.
template <class Parts, class Map, plain_output Out>
inline constexpr int results_in_flight<mapped_iterator<callable<bound<gather_item, Parts>, space::device>, Map>, Out> =
    larger(stored_run<Map, Out>, clamped(32 / int{sizeof(value_t<Out>)}, 2, 8));

/// Results can also wait in registers for an output that hands them to a functor, if it says so.
template <class Out>
concept staged_output = requires { requires Out::takes_small_values; };

template <class In, class Out>
struct transform_selector {
  using tuning = std::conditional_t<std::is_same_v<reference_t<Out>, discarded>, cuda::for_each_tuning,
                                    cuda::transform_tuning<value_t<In>>>;
  static constexpr int items_multiple = stored_run<In, Out>;

  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture /*unused*/) const {
    if (plain_output<Out>) return {.threads = 256, .items = results_in_flight<In, Out>};
    if (staged_output<Out>) return {.threads = 256, .items = 4};
    // Other items go one after another from a prefetched tile. A small one costs more to start than to do, and the
    // large ones of all running blocks push each other out of the cache.
    return {.threads = 256, .items = pointed_bytes<In> + pointed_bytes<Out> < 16 ? larger(vector_items<In>, 4) : 2};
  }

  template <tile_tuning Tuning>
  static consteval shared_use admit() {
    return {};
  }
};

template <class In, class Length, class Out>
struct transform_kernel {
  In in;
  Length length;
  Out out;
  int tile;

  template <tile_tuning Tuning>
  __device__ void run() {
    // The first block also takes the items before the first vector.
    const int skipped = plain_output<Out> ? gpu::items_before_vector(out) : 0;
    const index first = blockIdx.x == 0 ? 0 : index{blockIdx.x} * tile + skipped;
    const int count = count_from(first, blockIdx.x == 0 ? tile + skipped : tile, count_of(length));
    const In from = in + first;
    const Out to = out + first;

    if constexpr (buffers()) {
      if (count == Tuning.tile()) {
        if constexpr (constexpr int run = stored_run<In, Out>; run > 1) {
          if (gpu::is_aligned<run>(from) && gpu::is_aligned<run>(to))
            return whole_tile<Tuning, run, alignment::vector>(from, to);
        }
        return whole_tile<Tuning, 1, alignment::unknown>(from, to);
      }
    }
    if constexpr (staged_output<Out>) {
      if (count == Tuning.tile()) return whole_tile<Tuning, 1, alignment::unknown>(from, to);
    }
    if (count > Tuning.threads) gpu::prefetch_lines(from, count);
#pragma unroll 1
    for (int i = static_cast<int>(threadIdx.x); i < count; i += Tuning.threads)
      detail::assign_on_device(to[i], from[i]);
  }

  /// Only a plain copy or conversion may go through a buffer: an assignment operator could read its target.
  __device__ static constexpr bool buffers() {
    if constexpr (plain_output<Out>) {
      using T = std::remove_pointer_t<Out>;
      return std::is_scalar_v<T> || std::is_same_v<std::remove_cvref_t<reference_t<In>>, T>;
    }
    return false;
  }

  /// Each thread takes runs of `Run` neighbouring items.
  template <tile_tuning Tuning, int Run, alignment Alignment>
  __device__ static void whole_tile(In from, Out to) {
    constexpr int rows = Tuning.items / Run;
    value_t<Out> results[rows][Run];
    const auto start_of = [](int row) { return (row * Tuning.threads + static_cast<int>(threadIdx.x)) * Run; };
#pragma unroll
    for (int row = 0; row < rows; ++row) {
      const auto items = gpu::assume<Alignment>(from + start_of(row));
#pragma unroll
      for (int i = 0; i < Run; ++i) results[row][i] = items[i];
    }

#pragma unroll
    for (int row = 0; row < rows; ++row) {
      if constexpr (Alignment == alignment::vector && sizeof(results[row]) % vector_bytes == 0) {
        uint4 vectors[sizeof(results[row]) / vector_bytes];
        memcpy(vectors, results[row], sizeof(vectors));
        auto* target = reinterpret_cast<uint4*>(to + start_of(row));
#pragma unroll
        for (const uint4& vector : vectors) *target++ = vector;
      } else {
#pragma unroll
        for (int i = 0; i < Run; ++i) to[start_of(row) + i] = results[row][i];
      }
    }
  }
};

template <class Selector, class Context, class In, class Length, class Out>
IMPEL_LAUNCH_CODE void transform(const Context& context, In in, Length length, Out out) {
  const index n = bound_of(length);
  if (n <= 0) return;
  const launcher<tuned<Context, Selector>> launch("transform", context.options, n);
  // The functor may be costly, so a thread gets several items only once every multiprocessor has many blocks.
  const bool fills_device = launch.items_for(n / 2, 1) == launch.tuning.items;
  const int tile = fills_device ? launch.tuning.tile() : launch.tuning.threads;
  launch(divide_up(n, tile), transform_kernel<In, Length, Out>{in, length, out, tile});
}

template <class Context, class In, class Length, class Out>
IMPEL_LAUNCH_CODE void copy(const Context& context, In in, Length length, Out out) {
  gpu::transform<transform_selector<In, Out>>(context, in, length, out);
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD

template <>
struct impel::steps::transform_step<impel::cuda::backend> {
  template <class Context, class In, class Length, class Out>
  IMPEL_LAUNCH_CODE static void run(const Context& context, In in, Length length, Out out) {
    gpu::copy(context, in, length, out);
  }
};
