// Turns a tile's flags into a list of positions. That takes no branch, whatever the items are, and afterwards only the
// listed items are touched.
#pragma once

#include <impel/cpu/chain.h>
#include <impel/seq/unroll.h>

namespace impel::detail::cpu {

using tile_offset = std::uint16_t;
inline constexpr index flags_per_tile = 8192;

/// For each eight flags, as the bits of a byte, the positions of the true ones and their number.
template <class Offset>
struct flag_table {
  Offset positions[256][8]{};
  std::uint8_t counts[256]{};

  constexpr flag_table() {
    for (int bits = 0; bits < 256; ++bits) {
      for (int i = 0; i < 8; ++i) {
        if ((bits >> i & 1) != 0) positions[bits][counts[bits]++] = static_cast<Offset>(i);
      }
    }
  }
};

/// Lists, from `first` on, the positions of the bits that are set in a byte. Writes eight entries whatever their
/// number.
template <class Offset>
index list_bits(std::uint64_t bits, index first, Offset* list) {
  static constexpr flag_table<Offset> table;
  for (index k = 0; k < 8; ++k) list[k] = static_cast<Offset>(table.positions[bits][k] + static_cast<Offset>(first));
  return table.counts[bits];
}

/// Lists the positions, counted from `first`, at which `flags` are true, and returns their number. If there is a list
/// of `others`, the rest go there. Each list has room for all `n`.
template <class Flags, class Offset, class... Others>
index list_flagged(Flags flags, index first, index n, Offset* list, Others*... others) {
  constexpr index block = 64;
  constexpr std::uint64_t bytes_to_bits =
      __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? 0x0102040810204080 : 0x8040201008040201;
  index count = 0, done = 0;
  while (n - done >= block) {
    std::uint8_t bytes[block];
    IMPEL_HOST_UNROLL
    for (index i = 0; i < block; ++i, ++flags) bytes[i] = static_cast<bool>(*flags);
    IMPEL_HOST_UNROLL
    for (index i = 0; i < block; i += 8, done += 8) {
      std::uint64_t eight = 0;
      __builtin_memcpy(&eight, bytes + i, 8);
      const std::uint64_t bits = eight * bytes_to_bits >> 56;
      (cpu::list_bits(bits ^ 255, first + done, others + (done - count)), ...);
      count += cpu::list_bits(bits, first + done, list + count);
    }
  }
  for (; done < n; ++done, ++flags) {
    list[count] = static_cast<Offset>(first + done);
    ((others[done - count] = list[count]), ...);
    count += static_cast<bool>(*flags);
  }
  return count;
}

/// The same flags, for one who is past the first. Flags that treat that one specially overload this.
template <class Flags>
Flags past_first(Flags flags) {
  return flags;
}

/// `list_flagged` for a tile that is not empty, and whose first flag has been read.
template <class Flags>
index list_tile(bool first_flag, Flags flags, index n, tile_offset* list) {
  list[0] = 0;
  return first_flag + cpu::list_flagged(past_first(std::move(++flags)), 1, n - 1, list + first_flag);
}

/// Whether there is a list, and it skips no position.
inline bool has_no_gaps(const tile_offset* list, index count) {
  return count > 0 && list[count - 1] - list[0] == count - 1;
}

/// Calls `visit(it)` with `it` at each listed position in turn. One iterator moves along: a copy would copy its
/// functors.
template <class It, class Visit>
void visit_listed(It it, const tile_offset* list, index count, Visit visit) {
  IMPEL_HOST_UNROLL
  for (index k = 0, at = 0; k < count; at = list[k++]) {
    it += list[k] - at;
    visit(it);
  }
}

template <serial::transfer How = serial::transfer::copy, class In, class Out>
void copy_listed(In in, const tile_offset* list, index count, Out out) {
  if (cpu::has_no_gaps(list, count)) {
    serial::assign_n<How>(in + list[0], count, out);
  } else {
    cpu::visit_listed(in, list, count, [&out](In& item) {
      serial::assign<How>(item, out);
      ++out;
    });
  }
}

}  // namespace impel::detail::cpu
