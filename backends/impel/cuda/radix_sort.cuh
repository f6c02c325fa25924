// Sorts by digits of eight bits, from the lowest up: one read to count them, and one trip through memory for each that
// varies among the keys. A range that fits in one tile takes one launch and no scratch.
#pragma once

#include <impel/cuda/permute.cuh>
#include <impel/cuda/radix_pass.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

/// The most rows for which as many blocks as planned fit in this device's shared memory.
template <class Launcher>
int rows_that_fit(const Launcher& launch, int item_bytes) {
  const int other_bytes = launch.tuning.threads / warp_size * digit_count * int{sizeof(unsigned)} + 4096;
  const int room = launch.device.shared_bytes / launch.tuning.min_blocks - other_bytes;
  return clamped(room / (launch.tuning.threads * item_bytes), 1, launch.tuning.items);
}

template <class Selector, class Digits, class Context, class Value, class Length>
void radix_sort(const Context& context, typename Digits::Bits* keys, Value* values, Length length) {
  using Bits = typename Digits::Bits;
  using pass_kernel = radix_pass_kernel<Digits, Value, Length>;
  constexpr int item_bytes = sizeof(Bits) + value_bytes<Value>;
  const index n = bound_of(length);
  const launcher<Selector> launch("sort", context.options, n);
  const int threads = launch.tuning.threads, max_rows = rows_that_fit(launch, item_bytes);

  if (n <= threads * max_rows) {
    const auto rows = static_cast<int>(divide_up(n, threads));
    return launch(
        1, pass_kernel{{keys, nullptr}, {values, nullptr}, length, nullptr, nullptr, nullptr, 0, sizeof(Bits), rows, 0},
        threads * rows * item_bytes);
  }

  const int rows = smaller(launch.items_for(n, 4), max_rows);
  const index tiles = divide_up(n, threads * rows), status_words = tiles * digit_count;
  // One allocation: the plan, the look-back's status and the spare arrays, each aligned to a cache line.
  const auto padded = [](index bytes) { return divide_up(bytes, 128) * 128; };
  const index status_at = padded(sizeof(radix_plan)), keys_at = status_at + status_words * index{sizeof(status_word)};
  const index values_at = keys_at + padded(n * index{sizeof(Bits)});
  const auto memory = detail::make_scratch<char>(context, values_at + n * value_bytes<Value>);
  auto* const plan = reinterpret_cast<radix_plan*>(memory.data());
  auto* const status = reinterpret_cast<status_word*>(memory.data() + status_at);
  const buffer_pair<Bits> key_buffers{keys, reinterpret_cast<Bits*>(memory.data() + keys_at)};
  const buffer_pair<Value> value_buffers{values, reinterpret_cast<Value*>(memory.data() + values_at)};

  gpu::count_digits<Digits>(context, keys, length, plan, status, status_words);
  for (int pass = 0; pass < Digits::passes; ++pass) {
    launch(launch.resident_blocks(tiles),
           pass_kernel{key_buffers, value_buffers, length, plan, status, &plan->tickets, pass, pass + 1, rows,
                       launch.prefetch_bytes()},
           threads * rows * item_bytes);
  }
}

/// Calls `use` with a pointer to the items: their own if they are contiguous, and otherwise a copy that is written
/// back.
template <class Context, class Items, class Length, class Use>
void with_contiguous(const Context& context, Items items, Length length, Use use) {
  if constexpr (std::is_pointer_v<Items>) {
    use(items);
  } else if constexpr (std::is_same_v<Items, no_values>) {
    use(static_cast<no_values*>(nullptr));
  } else {
    const auto copy = detail::make_scratch<value_t<Items>>(context, bound_of(length));
    gpu::copy(context, items, length, copy.data());
    use(copy.data());
    gpu::copy(context, copy.data(), length, items);
  }
}

template <class Values>
concept moves_with_keys = std::is_same_v<Values, no_values> || sizeof(value_t<Values>) <= 16;

}  // namespace impel::detail::gpu::inline IMPEL_BUILD

template <>
struct impel::steps::radix_sort_step<impel::cuda::backend> {
  template <class Context, class Keys, class Values, class Length, class Order>
  static void run(const Context& context, Keys keys, Values values, Length length, Order order) {
    using Digits = gpu::radix_digits<value_t<Keys>, Order::value>;
    using Bits = typename Digits::Bits;
    if (bound_of(length) <= 1) return;
    if constexpr (gpu::moves_with_keys<Values>) {
      gpu::with_contiguous(context, keys, length, [&](auto* plain_keys) {
        gpu::with_contiguous(context, values, length, [&]<class Value>(Value* plain_values) {
          gpu::radix_sort<gpu::radix_pass_selector<Bits, Value>, Digits>(context, reinterpret_cast<Bits*>(plain_keys),
                                                                         plain_values, length);
        });
      });
    } else {
      gpu::reorder(context, values, length, [&](auto* positions) { run(context, keys, positions, length, order); });
    }
  }
};
