// Loops in the shape that GCC vectorizes at -O2: a fixed length, and no store that could change a later load.
#pragma once

#include <impel/core/pack.h>
#include <impel/seq/items.h>
#include <impel/seq/unroll.h>
#include <impel/seq/vectors/simd.h>

namespace impel {
template <class IteratorTuple>
class zip_iterator;
}

namespace impel::detail::cpu {

/// Whether `In` computes numbers that go to an array of numbers. A plain copy is left to `memmove`.
template <class In, class Out>
concept computes_numbers =
    std::is_pointer_v<Out> && std::is_arithmetic_v<value_t<Out>> && !std::is_volatile_v<std::remove_pointer_t<Out>> &&
    std::is_arithmetic_v<std::remove_cvref_t<reference_t<In>>> &&
    !(std::is_pointer_v<In> && std::is_same_v<value_t<In>, value_t<Out>>);

inline constexpr index number_block = 32;

template <class In, class T>
concept array_of = std::is_same_v<In, T*> || std::is_same_v<In, const T*>;

/// Assigns a block of numbers, either to a local array or from one. Moves `in` past them.
template <class In, class Out, class T = value_t<Out>>
[[gnu::always_inline]] inline void assign_block(In& in, Out out) {
#if IMPEL_SIMD
  if constexpr (array_of<In, T> && std::is_same_v<Out, T*>) {
    IMPEL_HOST_UNROLL
    for (index i = 0; i < number_block; i += 32 / sizeof(T)) {  // GCC would make a plain loop a copy in small pieces.
      simd<bits_t<sizeof(T)>, 32 / sizeof(bits_t<sizeof(T)>)> part;
      part.load(in + i), part.store(out + i);
    }
    in += number_block;
    return;
  }
#endif
  IMPEL_HOST_UNROLL
  for (index i = 0; i < number_block; ++i, ++in, ++out) *out = static_cast<T>(*in);
}

/// Whether two ranges hold numbers of one type in memory.
template <class A, class B, class T = value_t<A>>
concept swappable_numbers =
    random_access<A, B> && std::is_arithmetic_v<T> && std::is_same_v<raw_reference_t<reference_t<A>>, T&> &&
    std::is_same_v<raw_reference_t<reference_t<B>>, T&>;

/// Swaps `n` numbers with as many others.
template <class A, class B>
void swap_numbers(A first_a, B first_b, index length) {
  cpu::with_wide_vectors<inlining::as_marked>([=]() __attribute__((always_inline)) {
    A a = first_a;
    B b = first_b;
    index n = length;
    for (; n >= number_block; n -= number_block) {
      const A to_a = a;
      const B to_b = b;
      value_t<A> room[2][number_block], *from_a = room[0], *from_b = room[1];
      cpu::assign_block(a, from_a), cpu::assign_block(b, from_b);
      cpu::assign_block(from_b, to_a), cpu::assign_block(from_a, to_b);
    }
    for (; n > 0; --n, ++a, ++b) *a = std::exchange(*b, *a);
  });
}

template <class... Ts>
using zipped_arrays = zip_iterator<vocabulary::tuple<Ts*...>>;

template <class Tuple>
inline constexpr bool holds_numbers = false;
template <class... Ts>
inline constexpr bool holds_numbers<vocabulary::tuple<Ts...>> = (std::is_arithmetic_v<Ts> && ...);

/// How many arrays of numbers `It` zips, or 0 if it is anything else.
template <class It>
inline constexpr std::size_t columns = 0;
template <class... Ts>
  requires((std::is_arithmetic_v<Ts> && !std::is_volatile_v<Ts>) && ...)
inline constexpr std::size_t columns<zipped_arrays<Ts...>> = sizeof...(Ts);

/// Whether `In` computes tuples of numbers that go to a zip of arrays.
template <class In, class Out>
concept computes_rows = columns<Out> > 0 && holds_numbers<reference_t<In>>;

/// Assigns a block of tuples through a local array for each column. Moves `in` past them.
template <class In, class... Ts, std::size_t... Columns>
[[gnu::always_inline]] inline void assign_rows(In& in, const zipped_arrays<Ts...>& out,
                                               std::index_sequence<Columns...> /*all*/) {
  pack<Ts[number_block]...> room;
  pack<Ts*...> starts{{detail::part_at<Columns>(room)}...};
  zipped_arrays<Ts...> staged(detail::part_at<Columns>(starts)...);
  IMPEL_HOST_UNROLL
  for (index i = 0; i < number_block; ++i, ++in, ++staged) *staged = *in;
  (cpu::assign_block(detail::part_at<Columns>(starts), out.template base<Columns>()), ...);
}

template <class In, class Out>
[[gnu::always_inline]] inline In assign_in_blocks(In in, index n, Out out) {
  constexpr index block = number_block;
  if constexpr (computes_numbers<In, Out>) {
    for (; n >= block; n -= block, out += block) {
      value_t<Out> room[number_block], *staged = room;
      cpu::assign_block(in, staged), cpu::assign_block(staged, out);
    }
  } else if constexpr (computes_rows<In, Out>) {
    for (; n >= block; n -= block, out += block) cpu::assign_rows(in, out, std::make_index_sequence<columns<Out>>{});
  } else if constexpr (!std::is_pointer_v<In>) {
    for (; n >= block; n -= block) {
      IMPEL_HOST_UNROLL
      for (index i = 0; i < block; ++i, ++in, ++out) *out = *in;
    }
  }
  if constexpr (std::is_pointer_v<In>) {
    serial::assign_n<serial::transfer::copy>(in, n, out);
    return in + n;
  } else {
    for (; n > 0; --n, ++in, ++out) *out = *in;
    return in;
  }
}

/// Assigns `n` items, and returns the end of the input. It may read several before it writes the first of them.
template <class In, class Out>
In assign_items(In in, index n, Out out) {
  if constexpr (computes_numbers<In, Out>) {
    // A store that straddles two cache lines takes twice as long.
    const auto before_line = static_cast<index>((0 - reinterpret_cast<std::uintptr_t>(out)) % 64 / sizeof(*out));
    for (index single = n < 64 ? n : n < 4096 ? 0 : before_line; single > 0; --single, --n, ++in, ++out) {
      *out = static_cast<value_t<Out>>(*in);
    }
    if (n == 0) return in;
  }
  if constexpr (columns<In> > 0 && columns<In> == columns<Out>) {
    [&]<std::size_t... Columns>(std::index_sequence<Columns...> /*all*/) {
      (cpu::assign_items(in.template base<Columns>(), n, out.template base<Columns>()), ...);
    }(std::make_index_sequence<columns<In>>{});
    return in + n;
  } else if constexpr (computes_numbers<In, Out> || computes_rows<In, Out>) {
    return cpu::with_wide_vectors<inlining::as_marked>(
        [&]() __attribute__((always_inline)) { return cpu::assign_in_blocks(std::move(in), n, out); });
  } else {
    return cpu::assign_in_blocks(std::move(in), n, out);
  }
}

/// The next `n` items as an array of numbers: their own, or else copies in `room`. Moves `in` past them.
template <class In, class T>
const T* as_array(In& in, index n, [[maybe_unused]] T* room) {
  if constexpr (array_of<In, T>) {
    return (in += n) - n;
  } else if constexpr (computes_numbers<In, T*>) {
    in = cpu::assign_items(in, n, room);
    return room;
  } else {
    for (index i = 0; i < n; ++i, ++in) room[i] = static_cast<T>(*in);
    return room;
  }
}

inline constexpr index flag_block = 64;

/// Whether `test` holds for any of a block of items. Moves `items` past the block.
template <class It, class Test>
[[gnu::always_inline]] inline bool any_in_block(It& items, Test test) {
  unsigned any = 0;
  if constexpr (std::is_trivially_copy_constructible_v<It> && sizeof(It) <= 64) {
    // Turning a vector of comparisons into numbers can cost more than making it, so four are joined first.
    constexpr index quarter = flag_block / 4;
    It b = items + quarter, c = b + quarter, d = c + quarter;
    for (index i = 0; i < quarter; ++i, ++items, ++b, ++c, ++d) {
      bool flag = test(*items);
      flag |= test(*b), flag |= test(*c), flag |= test(*d);
      any |= flag ? ~0U : 0U;
    }
    items += 3 * quarter;
  } else {
    IMPEL_HOST_UNROLL
    for (index i = 0; i < flag_block; ++i, ++items) any |= test(*items) ? ~0U : 0U;
  }
  return any != 0;
}

/// False only if no flag of a block is true. Moves `flags` past the block. Flags that are loops themselves overload it.
template <class Flags>
[[gnu::always_inline]] inline bool screen_block(Flags& flags) {
  return cpu::any_in_block(flags, [](auto&& flag) { return static_cast<bool>(flag); });
}

/// The position of the first true flag, or `n`. It may read a few flags beyond that one.
template <class Flags>
index first_flagged(Flags from, index n) {
  return cpu::with_wide_vectors<inlining::as_marked>([&from, n]() __attribute__((always_inline)) {
    Flags flags = std::move(from);
    for (index position = 0; position < n;) {
      while (n - position >= flag_block) {
        if (screen_block(flags)) {
          flags -= flag_block;
          break;
        }
        position += flag_block;
      }
      for (const index end = serial::smaller(position + flag_block, n); position < end; ++position, ++flags) {
        if (*flags) return position;
      }
    }
    return n;
  });
}

}  // namespace impel::detail::cpu
