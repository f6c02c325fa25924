// Selects in a single pass. Each warp packs the flagged items of its span into shared memory, and stores them once the
// look-back has told it where. The same kernel compacts in place and partitions.
#pragma once

#include <impel/cuda/tiles/block_sums.cuh>
#include <impel/cuda/tiles/spans.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

/// Such items are first copied to shared memory, which has them all in flight at once, and then packed in place.
template <class In, class Rest>
concept staged_selection =
    copies_as_bytes<In, value_t<In>> && std::is_same_v<Rest, no_values> && sizeof(value_t<In>) <= vector_bytes;

template <class In, class Flags, class Rest = no_values>
struct select_selector {
  using tuning = cuda::select_tuning<value_t<In>>;

  IMPEL_HOST_DEVICE constexpr tile_tuning operator()(architecture built_for) const {
    constexpr int bytes = sizeof(value_t<In>);
    const span_budget staged = bytes == 1 ? span_budget{8, 256, 4} : span_budget{5, 256, 5}, direct{7, 192, 4};
    return span_tuning<bytes, bytes, In, Flags>(built_for, staged_selection<In, Rest> ? staged : direct);
  }

  template <tile_tuning Tuning>
  static consteval shared_use admit() {
    return span_use<value_t<In>, index>(Tuning, staged_selection<In, Rest> ? line_bytes + vector_bytes : 0);
  }
};

/// A lane's items of a batch, and a bit for each one's flag.
template <class T, batch_shape Batch>
struct selection {
  uninitialized<T> items[Batch.rows][Batch.run];
  unsigned bits = 0;

  __device__ bool is_flagged(int row, int i) const { return (bits >> (row * Batch.run + i) & 1) == 1; }
  __device__ static int place_of(int row, int i) { return row * Batch.row_size() + lane_id() * Batch.run + i; }

  /// Reads items only where their flag is set, since they might be valid nowhere else.
  template <class In>
  __device__ void read_flagged(const In& in) {
#pragma unroll
    for (int row = 0; row < Batch.rows; ++row) {
#pragma unroll
      for (int i = 0; i < Batch.run; ++i) {
        if (is_flagged(row, i)) items[row][i].construct(in[place_of(row, i)]);
      }
    }
  }

  /// Reads a whole batch of plain data from shared memory, where any bytes will do for the items past the end.
  __device__ void read_copies(const T* copies) {
    [[maybe_unused]] const auto shift = static_cast<int>(__cvta_generic_to_shared(copies) % vector_bytes);
#pragma unroll
    for (int row = 0; row < Batch.rows; ++row) {
      const T* const mine = copies + place_of(row, 0);
      if constexpr (sizeof(items[row]) % vector_bytes == 0) {
        uint4 vectors[sizeof(items[row]) / vector_bytes];
#pragma unroll
        for (int i = 0; i < int{sizeof(vectors) / vector_bytes}; ++i)
          vectors[i] = read_shifted(reinterpret_cast<const char*>(mine) + i * vector_bytes, shift);
        memcpy(static_cast<void*>(items[row]), vectors, sizeof(vectors));
      } else {
#pragma unroll
        for (int i = 0; i < Batch.run; ++i) items[row][i].construct(mine[i]);
      }
    }
  }

  /// Puts the warp's flagged items at the front of `room`, and returns their number. `room` has `size` places, for
  /// this batch and the later ones. If `KeepsRest`, the other items fill it from the back.
  template <bool KeepsRest>
  __device__ int pack(uninitialized<T>* room, int size) const {
    // One scan ranks all the rows, each in a field of a word.
    constexpr int field_bits = 32 / Batch.rows;
    static_assert(Batch.row_size() < index{1} << field_bits);
    const auto field = [](unsigned word, int row) { return word >> row * field_bits & ~0U >> (32 - field_bits); };
    unsigned counts = 0;
#pragma unroll
    for (int row = 0; row < Batch.rows; ++row)
      counts += __popc(bits & ((1U << Batch.run) - 1) << row * Batch.run) << row * field_bits;
    add op;
    const unsigned up_to = gpu::warp_inclusive_scan(counts, op), totals = gpu::from_lane(up_to, warp_size - 1);

    int flagged = 0;
#pragma unroll
    for (int row = 0; row < Batch.rows; ++row) {
      auto next = static_cast<unsigned>(__cvta_generic_to_shared(room + flagged + field(up_to - counts, row)));
#pragma unroll
      for (int i = 0; i < Batch.run; ++i) {
        auto* const place = static_cast<uninitialized<T>*>(__cvta_shared_to_generic(next));
        if constexpr (KeepsRest) {
          const int after = size - 1 - place_of(row, i);
          if (after >= 0) place[is_flagged(row, i) ? 0 : after].construct(items[row][i].value);
          next += is_flagged(row, i) ? sizeof(T) : 0;
        } else if (is_flagged(row, i)) {
          place->construct(items[row][i].value);
          asm volatile("add.u32 %0, %0, %1;" : "+r"(next) : "n"(sizeof(T)));  // nvcc would take three instructions.
        }
      }
      flagged += static_cast<int>(field(totals, row));
    }
    return flagged;
  }
};

/// `Rest` is where the items that are not flagged go, or `no_values`.
template <class In, class Flags, class Length, class Out, class Rest, class Sink>
struct select_kernel {
  using T = value_t<In>;
  static constexpr bool keeps_rest = !std::is_same_v<Rest, no_values>;

  static constexpr bool staged = staged_selection<In, Rest>;

  IMPEL_HOST_DEVICE static constexpr batch_shape batch_of(tile_tuning tuning) {
    // Bytes are bound by instructions, and two rows share those of a batch. Wider flags would not fit in registers.
    if (staged && sizeof(T) == 1 && pointed_bytes<Flags> <= 2 && tuning.items % 32 == 0) return {vector_bytes, 2};
    return batch_for<In, Flags>(tuning.items, sizeof(T));
  }

  In in;
  Flags flags;
  Length length;
  Out out;
  Rest rest;
  Sink sink;
  span_chain<index> chain;

  // Of a staged span, between the reading of its flags and its packing.
  std::conditional_t<(sizeof(T) < 4), unsigned __int128, unsigned long long> span_bits = 0;
  T* copies = nullptr;

  using Entry = T;
  using Summary = index;
  static constexpr int spare_bytes = staged ? line_bytes + vector_bytes : 0;
  static constexpr bool is_sparse = !keeps_rest;

  template <tile_tuning Tuning>
  __device__ void run() {
    static_assert(!staged || Tuning.items <= 8 * sizeof(span_bits),
                  "impel: a selection's tuning can have 64 items at most, or 128 of under 4 bytes");
    chain.template run<Tuning, batch_of(Tuning)>(*this, count_of(length));
  }

  __device__ void inputs(auto f) const { f(in, flags); }
  __device__ static index start() { return 0; }
  __device__ static index join(index earlier, index later) { return earlier + later; }
  __device__ static int entries(index flagged) { return static_cast<int>(flagged); }
  __device__ void finish(index flagged) { sink(flagged); }

  __device__ void store(const warp_span& span, uninitialized<T>* room, index flagged, index before) {
    // Items that stay where they are must not be written: the next tile may be reading the last of them.
    if (chain.tiles.overwrites_input() && before + flagged == span.first + span.count) return;
    gpu::store_tile<warp_size>(&room->value, entries(flagged), out + before);
    if constexpr (keeps_rest) {
      gpu::store_items<warp_size>([last = room + span.count - 1](int i) -> T& { return last[-i].value; },
                                  span.count - entries(flagged), rest + (span.first - before));
    }
  }

  template <batch_shape Batch>
  __device__ index walk(const warp_span& span, uninitialized<T>* room) {
    Flags span_flags = flags + span.first;
    if constexpr (staged) {
      const int behind = span.first > 0 ? 1 : 0;  // Flags may read the item before theirs.
      copies = gpu::load_tile<warp_size, T>(room, in + (span.first - behind), behind + span.count) + behind;
      bool reads_copies = false;
      span_flags = gpu::redirect_stream(span_flags, in + span.first, copies, reads_copies);
      if (reads_copies) await_own_copies();
      __syncwarp();
      span_bits = 0;
    }

    constexpr int batch_bits = Batch.run * Batch.rows, all_bits = 8 * sizeof(span_bits);
    int flagged = 0, at = 0;
#pragma unroll 1
    for (; at < span.count; at += Batch.size()) {
      selection<T, Batch> batch;
      const In items = in + (span.first + at);
      gpu::read_batch<Batch, past_end::nothing, staged ? alignment::vector_anywhere : alignment::vector>(
          span.count - at,
          [&](int row, int i, const auto& flag, const auto& item) {
            if constexpr (keeps_rest) batch.items[row][i].construct(*item);
            if (*flag) batch.bits |= 1U << (row * Batch.run + i);
          },
          span_flags + at, wanted(items));
      if constexpr (staged) {
        span_bits = span_bits >> batch_bits | decltype(span_bits){batch.bits} << (all_bits - batch_bits);
        flagged += __popc(batch.bits);
      } else {
        if constexpr (!keeps_rest) batch.read_flagged(items);
        flagged += batch.template pack<keeps_rest>(room + flagged, span.count - at);
      }
    }
    if constexpr (staged) {
      span_bits >>= all_bits - at / warp_size;
      await_own_copies();
    }
    return staged ? warp_total(flagged) : flagged;
  }

  /// Packing fills the time that earlier tiles need to announce their totals.
  template <batch_shape Batch>
    requires staged
  __device__ void while_waiting(const warp_span& span, uninitialized<T>* room) {
#pragma unroll 1
    for (int at = 0; at < span.count; at += Batch.size(), span_bits >>= Batch.run * Batch.rows) {
      selection<T, Batch> batch;
      batch.bits = static_cast<unsigned>(span_bits);
      batch.read_copies(copies + at);
      __syncwarp();
      room += batch.template pack<false>(room, span.count - at);
    }
  }

  /// The items to read along with the flags: all or none.
  __device__ static auto wanted(const In& items) {
    if constexpr (keeps_rest) {
      return items;
    } else {
      return positions();
    }
  }
};

/// `use` is `overwritten` if and only if `out` is `in`. Adaptors do not show that, so the step must say.
template <class Context, class In, class Flags, class Length, class Out, class Rest, class Sink>
IMPEL_LAUNCH_CODE void select(const Context& context, input_use use, In in, Flags flags, Length length, Out out,
                              Rest rest, Sink sink) {
  gpu::launch_spans<select_selector<In, Flags, Rest>, select_kernel<In, Flags, Length, Out, Rest, Sink>>(
      "select", context, bound_of(length), use, in, flags, length, out, rest, sink);
}

}  // namespace impel::detail::gpu::inline IMPEL_BUILD

template <>
struct impel::steps::partition_step<impel::cuda::backend> {
  template <class Context, class... Arguments>
  IMPEL_LAUNCH_CODE static void run(const Context& context, Arguments... arguments) {
    gpu::select(context, gpu::input_use::kept, arguments...);
  }
};

template <>
struct impel::steps::select_step<impel::cuda::backend> {
  template <class Context, class In, class Flags, class Length, class Out, class Sink>
  IMPEL_LAUNCH_CODE static void run(const Context& context, In in, Flags flags, Length length, Out out, Sink sink) {
    gpu::select(context, gpu::input_use::kept, in, flags, length, out, no_values{}, sink);
  }
};

template <>
struct impel::steps::compact_step<impel::cuda::backend> {
  template <class Context, class Items, class Flags, class Length, class Sink>
  IMPEL_LAUNCH_CODE static void run(const Context& context, Items items, Flags flags, Length length, Sink sink) {
    gpu::select(context, gpu::input_use::overwritten, items, flags, length, items, no_values{}, sink);
  }
};
