// How the items that a merge or a set operation takes from a tile reach the output.
#pragma once

#include <impel/core/bind_front.h>
#include <impel/cuda/merge/tiles.cuh>

namespace impel::detail {
struct compare_keys;
}

namespace impel::detail::gpu::inline IMPEL_BUILD {

/// Walks one range of a tile, with its next item at hand. There must be room to read one item past the end.
template <class T>
class merge_cursor {
  T *at_, *end_;

 public:
  T item;

  __device__ merge_cursor(T* first, T* last) : at_(first), end_(last), item(*first) {}

  __device__ bool has_item() const { return at_ < end_; }
  __device__ int place_from(const T* first) const { return static_cast<int>(at_ - first); }
  __device__ void advance_if(bool taken) {
    if (taken) item = *++at_;
  }
};

/// Given pointers, the compiler counts positions as well. Bare addresses spare numbers a sixth of a move's
/// instructions. For some structs, they make nvcc run for minutes.
template <class T>
  requires std::is_scalar_v<T>
class merge_cursor<T> {
  unsigned at_, end_;

  __device__ static unsigned address_of(const T* item) { return static_cast<unsigned>(__cvta_generic_to_shared(item)); }

 public:
  T item;

  __device__ merge_cursor(T* first, T* last) : at_(address_of(first)), end_(address_of(last)), item(*first) {}

  __device__ bool has_item() const { return at_ < end_; }
  __device__ int place_from(const T* first) const { return static_cast<int>((at_ - address_of(first)) / sizeof(T)); }
  __device__ void advance_if(bool taken) {
    // Left to itself, the compiler adds into another register and then copies that back.
    asm("{ .reg .pred taken; setp.ne.u32 taken, %1, 0; @taken add.u32 %0, %0, %2; }"
        : "+r"(at_)
        : "r"(unsigned{taken}), "n"(sizeof(T)));
    if (taken) item = *static_cast<T*>(__cvta_shared_to_generic(at_));
  }
};

/// The values that go along with keys. They never enter shared memory.
template <class A, class B, class Out>
struct merge_values {
  A a;
  B b;
  Out out;
};

template <class A, class B, class Out>
struct tuning_value<merge_values<A, B, Out>> : tuning_value<A> {};

template <class Less>
inline constexpr bool compares_keys = false;
template <class KeyLess>
inline constexpr bool compares_keys<callable<bound<compare_keys, pack<KeyLess>>, space::device>> = true;

/// Calls `body(pair, out, less, values)`, with the keys taken apart from the values if `less` is a `by_key`.
template <class A, class B, class Out, class Less, class Body>
void with_keys_apart(A a, index a_length, B b, index b_length, Out out, Less less, Body body) {
  if constexpr (compares_keys<Less>) {
    body(sorted_pair{a.template base<0>(), a_length, b.template base<0>(), b_length}, out.template base<0>(),
         detail::part_at<0>(less.function.parts),
         merge_values{a.template base<1>(), b.template base<1>(), out.template base<1>()});
  } else {
    body(sorted_pair{a, a_length, b, b_length}, out, less, no_values{});
  }
}

/// Names an item of a tile: its place in `a`, or `a_length` plus its place in `b`.
using tile_source = unsigned short;

/// Assigns the items that `sources` name to `out`. All threads of the block must call it.
template <int Threads, class A, class B, class Out>
__device__ void store_sources(A a, int a_length, B b, const tile_source* sources, int count, Out out) {
  int i = gpu::first_to_store<Threads>(out);
  if constexpr (register_items<value_t<A>, value_t<B>>) {
    constexpr int batch = sizeof(value_t<A>) <= 4 ? 9 : 4;
#pragma unroll 1
    for (; i < count; i += batch * Threads) {
      uninitialized<value_t<A>> loaded[batch];
#pragma unroll
      for (int j = 0; j < batch; ++j) {
        const int source = sources[i + j * Threads < count ? i + j * Threads : i];
        source < a_length ? loaded[j].construct(a[source]) : loaded[j].construct(b[source - a_length]);
      }
#pragma unroll
      for (int j = 0; j < batch; ++j) {
        if (i + j * Threads < count) detail::assign_on_device(out[i + j * Threads], loaded[j].value);
      }
    }
  } else {
#pragma unroll 1
    for (; i < count; i += Threads) {
      const int source = sources[i];
      source < a_length ? detail::assign_on_device(out[i], a[source])
                        : detail::assign_on_device(out[i], b[source - a_length]);
    }
  }
}

template <class A, class B>
inline constexpr int larger_item = sizeof(A) > sizeof(B) ? sizeof(A) : sizeof(B);

/// Whether a thread holds the items that it takes. If not, it holds their sources.
template <class A, class B, class Values>
concept holds_items = register_items<A, B> && std::is_same_v<Values, no_values>;

/// About how many registers a held item takes. Each narrow member has its own.
template <class T>
inline constexpr int held_words = smaller<int>(sizeof(T) / smaller<int>(alignof(T), 4), 4);

/// The shared memory for each item of a tile.
template <class A, class B, class Values>
inline constexpr int merged_bytes = larger_item<A, B> + (holds_items<A, B, Values> ? 0 : sizeof(tile_source));

/// The shared memory for a tile, and the way of its output. Each move of a thread's merge takes an item into a
/// register. Once no thread merges any more, it stages those that it keeps here, and from here the block stores them.
template <tile_tuning Tuning, class A, class B, class Values>
struct merge_room {
  using taken = uninitialized<std::conditional_t<holds_items<A, B, Values>, A, tile_source>>;

  /// A tile can be one item longer than planned, and a thread with nothing left to take reads on behind it.
  shared_buffer<(Tuning.tile() + Tuning.items + 1) * larger_item<A, B>, A, B> items;
  tile_source sources[holds_items<A, B, Values> ? 1 : Tuning.tile()];

  __device__ static void take(taken& held, const merge_tile<A, B>& tile, bool from_a, const merge_cursor<A>& a,
                              const merge_cursor<B>& b) {
    if constexpr (holds_items<A, B, Values>) {
      held.construct(from_a ? a.item : b.item);
    } else {
      held.construct(static_cast<tile_source>(from_a ? a.place_from(tile.a) : tile.a_length + b.place_from(tile.b)));
    }
  }

  __device__ taken* staged() {
    return holds_items<A, B, Values> ? reinterpret_cast<taken*>(&items) : reinterpret_cast<taken*>(sources);
  }

  /// Stores the first `count` staged items at `offset` of the output. All threads of the block must call it.
  template <class Out>
  __device__ void store([[maybe_unused]] const merge_tile<A, B>& tile, int count, Out out,
                        [[maybe_unused]] const Values& values, index offset) {
    if constexpr (holds_items<A, B, Values>) {
      gpu::store_tile<Tuning.threads>(&staged()->value, count, out + offset);
    } else {
      gpu::store_sources<Tuning.threads>(tile.a, tile.a_length, tile.b, sources, count, out + offset);
    }
    if constexpr (!std::is_same_v<Values, no_values>) {
      gpu::store_sources<Tuning.threads>(values.a + tile.begin.a, tile.a_length, values.b + tile.begin.b, sources,
                                         count, values.out + offset);
    }
  }
};

}  // namespace impel::detail::gpu::inline IMPEL_BUILD
