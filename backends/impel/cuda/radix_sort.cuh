// Chooses how to sort by the bits of keys, from the length alone. docs/sorting-radix.md explains the three ways.
#pragma once

#include <impel/cuda/radix_sort/buckets.cuh>
#include <impel/cuda/radix_sort/count.cuh>
#include <impel/cuda/radix_sort/finish.cuh>
#include <impel/cuda/radix_sort/pass.cuh>
#include <impel/cuda/sample_sort/permute.cuh>

namespace impel::detail::gpu::radix::inline IMPEL_BUILD {

/// What the kernels around a `block_sorter` declare statically, and the system keeps for each block.
inline constexpr int sorter_static_bytes = 8 * 1024 + linker_gap_bytes;

/// Under -G, each pass in a file gets as much static shared memory as the largest, which may have 1,024 threads.
#ifdef __CUDACC_DEBUG__
inline constexpr int inherited_pass_bytes = 42 * 1024;
#else
inline constexpr int inherited_pass_bytes = 0;
#endif

/// The most records for each thread that fit in this device's shared memory.
template <class Record, class Launcher>
int sorter_rows(const Launcher& launch) {
  int rows = launch.tuning.items;
  while (rows > 1 && block_sorter_bytes(launch.tuning.threads, rows, sizeof(Record)) + sorter_static_bytes >
                         launch.device.shared_bytes)
    --rows;
  return rows;
}

/// Sorts in one launch and returns true, unless the range is too long for that.
template <class Context, class Buffers, class Order, class Length>
bool sort_in_buckets(const Context& context, Buffers buffers, Order order, Length length) {
  using Record = typename Buffers::Record;
  using Kernel = radix_buckets_kernel<Buffers, Order, Length>;
  const index n = bound_of(length);
  const launcher<radix_block_selector<Record::words>> launch("sort", context.options, n);
  const int threads = launch.tuning.threads, max_rows = radix::sorter_rows<Record>(launch);
  const int capacity = threads * max_rows;
  Kernel kernel{buffers, order, length, max_rows};
  const auto launch_with_room = [&](index blocks, index records) {
    kernel.rows = static_cast<int>(smaller<index>(max_rows, divide_up(records, threads)));
    launch(blocks, kernel, block_sorter_bytes(threads, kernel.rows, sizeof(Record)));
  };
  if (n <= smaller(capacity, longest_single_tile)) {
    launch_with_room(1, n);
    return true;
  }

  // All tiles are sorted at once, beside the sample.
  const int most_tiles = clamped(launch.device.multiprocessors - 1, 2, max_tiles);
  if (n > index{most_tiles} * smaller(capacity, longest_bucket_tile)) return false;
  kernel.tiles = static_cast<int>(clamped<index>(divide_up(n, smaller(capacity, 1024)), 2, most_tiles));
  const auto size = static_cast<int>(divide_up(n, kernel.tiles));
  // A bucket may come out twice as large as planned, and the sample must not take longer than a tile.
  kernel.buckets = size * 21 / 10 <= capacity ? kernel.tiles : 2 * kernel.tiles + 2;
  kernel.samples_per_bucket = clamped(size * 2 / 5 / kernel.buckets, 8, 32);
  kernel.samples_per_bucket = smaller(kernel.samples_per_bucket, capacity / kernel.buckets);

  const laid_out_scratch memory(context, [&](scratch_cutter& scratch) { kernel.buffers.take_spare(scratch, n); });
  const control_lease control(context, launch.device, kernel.control_words());
  kernel.control = control.view();
  launch_with_room(launch.resident_blocks(1 + kernel.tiles + kernel.buckets),
                   larger(4 * size, kernel.buckets * kernel.samples_per_bucket));
  return true;
}

/// None where a few more passes cost less than planning how to do without them.
constexpr int samples_for(index n, int key_bits) {
  if (key_bits <= 16 || (key_bits <= 32 && n < 1 << 22)) return 0;
  if (key_bits <= 32) return n < 1 << 23 ? 1024 : n < 1 << 26 ? 2048 : 4096;
  // Wide keys are often skewed, and one block is left with a large group that the sample misses.
  return n < 1 << 22 ? 2048 : 8192;
}

template <class Context, class Buffers, class Order, class Length>
void sort_in_passes(const Context& context, Buffers buffers, Order order, Length length) {
  using Record = typename Buffers::Record;
  using Finish = radix_finish_kernel<Buffers, Order, Length>;
  constexpr int passes = Order::width / digit_bits;
  const index n = bound_of(length);
  const launcher<radix_block_selector<Record::words>> launch_sorter("sort", context.options, n);
  const launcher<radix_count_selector<sizeof(typename Order::Bits)>> launch_count("sort", context.options, n);
  const launcher<tuned<Context, radix_pass_selector<Buffers>>> launch_pass("sort", context.options, n);
  const device_limits& device = launch_pass.device;

  const int rows = radix::sorter_rows<Record>(launch_sorter);
  const int sorter_bytes = block_sorter_bytes(launch_sorter.tuning.threads, rows, sizeof(Record));
  const index sorters = launch_sorter.resident_blocks(INT_MAX);
  const auto stretches =
      static_cast<int>(sorters * clamped<index>(n / (sorters * launch_sorter.tuning.threads * rows * 16), 1, 8));

  const int row_bytes = launch_pass.tuning.threads * int{sizeof(Record)};
  const int cursor_bytes = launch_pass.tuning.threads / warp_size * digit_count * int{sizeof(unsigned)};
  const int pass_room =
      smaller(device.shared_bytes / launch_pass.tuning.min_blocks - cursor_bytes - 6 * 1024 - linker_gap_bytes,
              device.shared_bytes - inherited_pass_bytes);
  const int most_pass_rows = clamped(pass_room / row_bytes, 1, launch_pass.tuning.items);
  // As many rows as make whole waves of tiles, but enough that the look-back's status stays small beside the records.
  const index wave = launch_pass.resident_blocks(INT_MAX) * launch_pass.tuning.threads;
  const auto even_rows = static_cast<int>(divide_up(n, wave * divide_up(n, wave * most_pass_rows)));
  const int pass_rows =
      smaller(larger(even_rows, 14 * 1024 / (launch_pass.tuning.threads * Record::bytes)), most_pass_rows);
  const index tiles = divide_up(n, launch_pass.tuning.threads * pass_rows),
              pass_blocks = launch_pass.resident_blocks(tiles);

  // The last phase keeps its stretches where the look-back's status was.
  const index status_words = larger(tiles, divide_up(stretches + 1, digit_count)) * digit_count;
  radix_plan* plan = nullptr;
  status_word* status = nullptr;
  const laid_out_scratch memory(context, [&](scratch_cutter& scratch) {
    plan = scratch.take<radix_plan>(1);
    status = scratch.take<status_word>(status_words);
    buffers.take_spare(scratch, n);
  });

  const int samples = smaller(launch_sorter.tuning.threads * rows, samples_for(n, Order::width));
  launch_sorter(1, radix_plan_kernel<Buffers, Order, Length>{buffers, order, length, plan, rows, samples},
                sorter_bytes);
  const int count_bytes = smaller<int>(passes * digit_count * warp_size * sizeof(unsigned),
                                       device.shared_bytes - 6 * 1024 - linker_gap_bytes);
  launch_count(launch_count.resident_blocks(divide_up(n, launch_count.tuning.tile())),
               radix_count_kernel<decltype(buffers.own.keys), Order, Length>{
                   buffers.own.keys, order, length, plan, status, status_words, count_bytes / int{sizeof(unsigned)},
                   Buffers::template ties_are_identical<Order>},
               count_bytes, kernel_start::early);
  launch_pass(pass_blocks,
              radix_pass_kernel<Buffers, Order, Length>{buffers, order, length, plan, status, pass_rows,
                                                        launch_pass.prefetch_bytes()},
              pass_rows * row_bytes, kernel_start::early);
  Finish finish{
      buffers, order, length, plan, reinterpret_cast<index*>(status), stretches, rows, finish_task::find_stretches};
  if (samples > 0)
    launch_sorter(divide_up(stretches + 1, launch_sorter.tuning.threads / warp_size), finish, 0, kernel_start::early);
  finish.task = finish_task::sort_stretches;
  launch_sorter(stretches, finish, sorter_bytes, kernel_start::early);
}

/// Whether the sort's large blocks may hold the code of any iterator and functor.
inline constexpr bool takes_user_code = most_threads_with_user_code >= 1024;

template <class Values>
concept moves_with_keys =
    std::is_same_v<Values, no_values> ||
    (sizeof(value_t<Values>) <= 24 &&
     (takes_user_code || (std::is_pointer_v<Values> && std::is_trivially_copyable_v<value_t<Values>>)));

template <sort_order Order, class Key>
struct bits_of_projection {
  template <class Projection>
  IMPEL_HOST_DEVICE auto operator()(const Projection& projection, Key key) const {
    return detail::radix_bits<Order>(projection(key));
  }
};

/// Large keys and values stay where they are until their order is known.
template <sort_order Order, class Context, class Keys, class Values, class Length, class Projection>
void sort(const Context& context, Keys keys, Values values, Length length, Projection projection) {
  using KeyOrder = radix_order<value_t<Keys>, Order, Projection>;
  if (bound_of(length) <= 1) return;
  using Bits = radix_bits_t<typename KeyOrder::Projected>;
  if constexpr (sizeof(value_t<Keys>) > larger<std::size_t>(32, 2 * sizeof(Bits) + 8) ||
                !(takes_user_code || is_operator<Projection, identity, void>)) {
    static_assert(std::is_same_v<Values, no_values>);
    gpu::reorder(context, keys, length, [&](const auto& lending, auto* positions) {
      const auto bits = detail::make_scratch<Bits>(lending, bound_of(length));
      gpu::copy(context,
                detail::mapped(detail::bind_front(bits_of_projection<Order, value_t<Keys>>{}, projection), keys),
                length, bits.data());
      radix::sort<sort_order::ascending>(lending, bits.data(), positions, length, detail::as_callable(identity<>{}));
    });
  } else if constexpr (!takes_user_code && !std::is_pointer_v<Keys>) {
    const auto copies = detail::make_scratch<value_t<Keys>>(context, bound_of(length));
    gpu::copy(context, keys, length, copies.data());
    radix::sort<Order>(context, copies.data(), values, length, projection);
    gpu::copy(context, copies.data(), length, keys);
  } else if constexpr (!moves_with_keys<Values>) {
    gpu::reorder(context, values, length, [&](const auto& lending, auto* positions) {
      radix::sort<Order>(lending, keys, positions, length, projection);
    });
  } else {
    const record_buffers<Keys, Values> buffers{{keys, values}, {}};
    if (!radix::sort_in_buckets(context, buffers, KeyOrder{projection}, length))
      radix::sort_in_passes(context, buffers, KeyOrder{projection}, length);
  }
}

}  // namespace impel::detail::gpu::radix::inline IMPEL_BUILD

// With both -G and -rdc, even this sort's own functions take more registers than its large blocks have. The default
// steps then compare the bits.
#if !defined(__CUDACC_DEBUG__) || !defined(__CUDACC_RDC__)
template <>
struct impel::steps::radix_sort_step<impel::cuda::backend> {
  template <class Context, class Keys, class Values, class Length, class Order>
  static void run(const Context& context, Keys keys, Values values, Length length, Order /*order*/) {
    gpu::radix::sort<Order::value>(context, keys, values, length, detail::as_callable(identity<>{}));
  }
};

template <>
struct impel::steps::projected_sort_step<impel::cuda::backend> {
  template <class Context, class Keys, class Values, class Length, class Projection, class Order>
  static void run(const Context& context, Keys keys, Values values, Length length, Projection projection,
                  Order /*order*/) {
    gpu::radix::sort<Order::value>(context, keys, values, length, projection);
  }
};
#endif
