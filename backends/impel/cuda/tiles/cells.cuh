// A tile of items in dynamic shared memory, and the arrays that a sort fills it from and writes it to.
#pragma once

#include <impel/cuda/runtime/launch.cuh>
#include <impel/cuda/tiles/tile.cuh>

namespace impel::detail::gpu::inline IMPEL_BUILD {

/// Room for an item, aligned so that it moves in the widest accesses that its size allows.
template <class T>
union alignas(larger(alignof(T), smaller<std::size_t>(sizeof(T) & (0 - sizeof(T)), vector_bytes))) cell {
  T value;

  // A variable that is set on some paths only would hold on to its registers from the start of the kernel.
  __device__ cell() { memset(static_cast<void*>(this), 0, sizeof(T)); }
  __device__ ~cell() {}  // NOLINT(modernize-use-equals-default): that would be deleted.

  __device__ void set(const T& item) { ::new (static_cast<void*>(this)) T(item); }

  /// A copy of `value` would get accesses no wider than the alignment of `T`.
  __device__ void copy_from(const cell& other) {
    if constexpr (std::is_trivially_copyable_v<T> && alignof(T) < alignof(cell) && alignof(cell) >= 8) {
      using word = std::conditional_t<alignof(cell) == 8, uint2, uint4>;
      word words[sizeof(T) / sizeof(word)];
#pragma unroll
      for (unsigned i = 0; i < sizeof(T) / sizeof(word); ++i) words[i] = reinterpret_cast<const word*>(&other)[i];
      memcpy(static_cast<void*>(this), words, sizeof(T));
    } else {
      set(other.value);
    }
  }
};

/// The block's dynamic shared memory.
template <class T>
__device__ cell<T>* shared_cells() {
  extern __shared__ __align__(line_bytes) char dynamic_cells[];
  return reinterpret_cast<cell<T>*>(dynamic_cells);
}

/// The cell that lies `bytes` past the first. Loops that step in bytes save a multiplication for each access.
template <class T>
__device__ cell<T>& cell_at_byte(cell<T>* cells, int bytes) {
  return *reinterpret_cast<cell<T>*>(reinterpret_cast<char*>(cells) + bytes);
}
template <class T>
__device__ T& item_at_byte(cell<T>* cells, int bytes) {
  return gpu::cell_at_byte(cells, bytes).value;
}

/// The rows of 32 items that a warp reads before it waits for any.
template <class T>
inline constexpr int rows_in_flight = sizeof(T) <= 4    ? 8
                                      : sizeof(T) <= 16 ? 4
                                                        : 2;

/// Whether items can go from memory to shared memory without a thread waiting for them.
template <class T>
inline constexpr bool copies_in_background =
    compiled_architecture >= 80 && std::is_trivially_copyable_v<T> && alignof(T) >= 4;

/// Starts such a copy if it is `wanted`. With a branch around it, nvcc would work out both addresses afresh each time.
template <std::size_t Alignment, class T>
__device__ void start_copy(cell<T>* to, const T* from, bool wanted) {
  constexpr int word = smaller<int>(Alignment, vector_bytes);
  const auto address = static_cast<unsigned>(__cvta_generic_to_shared(to));
#pragma unroll
  for (int at = 0; at < int{sizeof(T)}; at += word) {
    const char* const source = reinterpret_cast<const char*>(from) + at;
    if constexpr (word == vector_bytes) {
      asm volatile(
          "{ .reg .pred p; setp.ne.u32 p, %2, 0; @p cp.async.cg.shared.global [%0], [%1], 16; }" ::"r"(address + at),
          "l"(source), "r"(wanted ? 1 : 0)
          : "memory");
    } else {
      asm volatile(
          "{ .reg .pred p; setp.ne.u32 p, %2, 0; @p cp.async.ca.shared.global [%0], [%1], %3; }" ::"r"(address + at),
          "l"(source), "r"(wanted ? 1 : 0), "n"(word)
          : "memory");
    }
  }
}

template <class T>
__device__ bool is_aligned_like_cell(const T* items) {
  return alignof(T) == alignof(cell<T>) || reinterpret_cast<std::uintptr_t>(items) % alignof(cell<T>) == 0;
}

/// `store_tile`, in fewer instructions where an item is one access.
template <int Threads, class T>
__device__ void store_cells(cell<T>* tile, int count, T* to) {
  if constexpr (std::is_trivially_copyable_v<T> && (sizeof(T) == 4 || sizeof(T) == 8 || sizeof(T) == 16)) {
    using word = std::conditional_t<sizeof(T) == 4, unsigned, std::conditional_t<sizeof(T) == 8, uint2, uint4>>;
    if (gpu::is_aligned_like_cell(to)) {
      gpu::store_items<Threads>([=](int i) -> word& { return reinterpret_cast<word*>(tile)[i]; }, count,
                                reinterpret_cast<word*>(to));
      return;
    }
  }
  gpu::store_tile<Threads>(&tile->value, count, to);
}

/// The caller's items or an array in scratch. The choice is made at run time, so that one kernel serves both.
template <class Items>
struct item_array {
  using T = value_t<Items>;
  static constexpr bool is_pointer = std::is_same_v<Items, T*>;

  Items items;
  T* scratch = nullptr;

  IMPEL_LAUNCH_CODE item_array moved_to(T* array) const {
    if constexpr (is_pointer) {
      return {array};
    } else {
      return {items, array};
    }
  }

  __device__ item_array operator+(index offset) const {
    if (!is_pointer && scratch) return {items, scratch + offset};
    return {detail::advanced(items, offset)};
  }

  __device__ T operator[](index i) const {
    if (!is_pointer && scratch) return scratch[i];
    return static_cast<T>(items[i]);
  }

  __device__ void set(index i, T item) const {
    if (!is_pointer && scratch) {
      ::new (static_cast<void*>(scratch + i)) T(item);
    } else {
      items[i] = item;
    }
  }

  /// For `i` from `first` in steps of `Stride`, copies item `position(i)` to `tile[i]` if `wanted(i)`. It calls
  /// `position` for each `i` in turn. The copies are there after `await_tiles`.
  template <int Stride, class Position, class Wanted>
  __device__ void load_rows(cell<T>* tile, int first, Position position, Wanted wanted) const {
    constexpr int rows = rows_in_flight<T>;
    if constexpr (is_pointer && copies_in_background<T>) {
      const T* source = items;
      asm("" : "+l"(source));  // Or its offset would be added for each row again.
      decltype(position(0)) at[rows];
#pragma unroll
      for (int row = 0; row < rows; ++row) at[row] = position(first + row * Stride);
      const auto start_copies = [&]<std::size_t Alignment>() {
#pragma unroll
        for (int row = 0; row < rows; ++row)
          gpu::start_copy<Alignment>(tile + first + row * Stride, source + at[row], wanted(first + row * Stride));
      };
      if (gpu::is_aligned_like_cell(items)) {
        start_copies.template operator()<alignof(cell<T>)>();
      } else {
        start_copies.template operator()<alignof(T)>();
      }
    } else {
      cell<T> loaded[rows];
#pragma unroll
      for (int row = 0; row < rows; ++row) {
        const auto at = position(first + row * Stride);
        if (wanted(first + row * Stride)) loaded[row].set((*this)[at]);
      }
#pragma unroll
      for (int row = 0; row < rows; ++row) {
        if (wanted(first + row * Stride)) tile[first + row * Stride].set(loaded[row].value);
      }
    }
  }

  /// Reads the first `count` items. All threads of the block must call it, and a barrier comes last.
  template <int Threads>
  __device__ void load(cell<T>* tile, int count) const {
#pragma unroll 1
    for (int first = static_cast<int>(threadIdx.x); first < count; first += rows_in_flight<T> * Threads)
      load_rows<Threads>(tile, first, [](int i) { return i; }, [&](int i) { return i < count; });
    await_tiles();
  }

  /// Writes the first `count` items. All threads of the block must call it.
  template <int Threads>
  __device__ void store(cell<T>* tile, int count) const {
    if constexpr (is_pointer) {
      gpu::store_cells<Threads>(tile, count, items);
    } else if (scratch) {
      gpu::store_cells<Threads>(tile, count, scratch);
    } else {
      gpu::store_tile<Threads>(&tile->value, count, items);
    }
  }
};

}  // namespace impel::detail::gpu::inline IMPEL_BUILD
