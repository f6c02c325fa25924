// A third party's backend: the memory interface, the seven required steps and nothing else. It keeps the defaults of
// the optional steps honest, so it goes backwards and in pieces wherever the contract allows.
#pragma once

#include <impel/core/steps.h>

#include <algorithm>
#include <cstring>
#include <new>
#include <numeric>
#include <optional>
#include <vector>

namespace test {

struct minimal_memory {
  static void* allocate(std::size_t bytes, std::size_t alignment) {
    return std::memset(::operator new(bytes, std::align_val_t{alignment}), 0xA5, bytes);
  }
  static void deallocate(void* address, std::size_t /*bytes*/, std::size_t alignment) noexcept {
    ::operator delete(address, std::align_val_t{alignment});
  }
  static void* allocate_scratch(const impel::call_options& /*options*/, std::size_t bytes, std::size_t alignment) {
    return allocate(bytes, alignment);
  }
  static void deallocate_scratch(const impel::call_options& /*options*/, void* address, std::size_t bytes,
                                 std::size_t alignment) noexcept {
    deallocate(address, bytes, alignment);
  }
  static void copy(const impel::call_options& /*options*/, void* to, const void* from, std::size_t bytes) {
    if (bytes > 0) std::memmove(to, from, bytes);
  }
  static void wait(const impel::call_options& /*options*/) {}
};

struct minimal_backend {
  static constexpr impel::space runs_in = impel::space::host;
  using memory = minimal_memory;
};

}  // namespace test

namespace impel::steps {

template <>
struct for_each_index_step<test::minimal_backend> {
  static void run(const auto& /*context*/, index n, auto f) {
    while (n-- > 0) f(n);
  }
};

template <>
struct reduce_step<test::minimal_backend> {
  template <class T>
  static void run(const auto& /*context*/, auto in, index n, T init, auto op, auto sink) {
    if (n == 0) return sink(std::move(init));
    auto tail = static_cast<T>(in[--n]);
    while (n-- > 0) {
      auto item = static_cast<T>(in[n]);
      tail = static_cast<T>(op(item, tail));
    }
    sink(static_cast<T>(op(init, tail)));
  }
};

template <>
struct find_first_step<test::minimal_backend> {
  static void run(const auto& /*context*/, auto flags, index n, auto sink) {
    index first = n;
    while (n-- > 0) {
      if (flags[n]) first = n;
    }
    sink(first);
  }
};

template <>
struct scan_step<test::minimal_backend> {
  template <class Start>
  static void run(const auto& /*context*/, auto in, index n, auto out, Start start, auto op) {
    using T = typename Start::value_type;
    std::optional<T> sum;
    if constexpr (Start::has_init) sum.emplace(start.init);
    for (index i = 0; i < n; ++i) {
      auto item = static_cast<T>(in[i]);
      if (Start::is_exclusive && sum) out[i] = *sum;
      auto next = sum ? static_cast<T>(op(*sum, item)) : item;
      if (!Start::is_exclusive) out[i] = next;
      sum.emplace(std::move(next));
    }
  }
};

template <>
struct select_step<test::minimal_backend> {
  static void run(const auto& /*context*/, auto in, auto flags, index n, auto out, auto sink) {
    std::vector<index> kept;
    for (index i = 0; i < n; ++i) {
      if (flags[i]) kept.push_back(i);
    }
    for (index k = std::ssize(kept); k-- > 0;) out[k] = in[kept[k]];
    sink(static_cast<index>(kept.size()));
  }
};

template <>
struct merge_step<test::minimal_backend> {
  static void run(const auto& /*context*/, auto a, index i, auto b, index j, auto out, auto less) {
    while (i + j > 0) {
      if (j == 0 || (i > 0 && less(b[j - 1], a[i - 1]))) {
        --i;
        out[i + j] = a[i];
      } else {
        --j;
        out[i + j] = b[j];
      }
    }
  }
};

template <>
struct stable_sort_step<test::minimal_backend> {
  template <class Items>
  static void run(const auto& /*context*/, Items items, index n, auto less) {
    std::vector<index> order(n);
    std::iota(order.begin(), order.end(), index{0});
    std::stable_sort(order.begin(), order.end(), [&](index a, index b) { return less(items[a], items[b]); });
    std::vector<std::iter_value_t<Items>> sorted;
    sorted.reserve(n);
    for (const index from : order) sorted.push_back(std::ranges::iter_move(items + from));
    for (index i = 0; i < n; ++i) items[i] = std::move(sorted[i]);
  }
};

}  // namespace impel::steps
