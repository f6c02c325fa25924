// The preconditions that algorithms state with IMPEL_CALL. Only a build with IMPEL_CHECKED reads this.
#pragma once

#include <impel/detail/violations.h>
#include <impel/steps/parts/repeated.h>

#if IMPEL_HAS_CUDA
#include <impel/cuda/runtime/addresses.h>
#endif

#include <cstdint>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

/// Where some items are in memory.
struct footprint {
  std::intptr_t start = 0;
  index item_bytes = 1, count = 0;

  IMPEL_HOST_DEVICE std::intptr_t end() const { return start + item_bytes * count; }

  /// The first and the last position, from our start on and whatever our count, that share a byte with `other`.
  IMPEL_HOST_DEVICE index_pair positions_in(footprint other) const {
    if (other.count <= 0 || other.end() <= start) return {nowhere, -1};
    return {detail::larger<index>(other.start - start, 0) / item_bytes, (other.end() - 1 - start) / item_bytes};
  }
};

/// The arrays behind some ranges: those of contiguous iterators, and of zips of them.
class footprints {
 public:
  template <class It>
  IMPEL_HOST_DEVICE void add([[maybe_unused]] const It& it, [[maybe_unused]] index count) {
    if constexpr (contiguous<It>) {
      const auto* const address = detail::address_of(it);
      if (size_ < most) list_[size_++] = {reinterpret_cast<std::intptr_t>(address), sizeof(*address), count};
    } else if constexpr (requires { typename It::iterator_tuple; }) {
      add_parts(it, count, std::make_index_sequence<vocabulary::tuple_size<typename It::iterator_tuple>::value>{});
    }
  }

  IMPEL_HOST_DEVICE const footprint* begin() const { return list_; }
  IMPEL_HOST_DEVICE const footprint* end() const { return list_ + size_; }

 private:
  template <class Zip, std::size_t... Positions>
  IMPEL_HOST_DEVICE void add_parts(const Zip& zip, index count, std::index_sequence<Positions...> /*all*/) {
    (add(zip.template base<Positions>(), count), ...);
  }

  static constexpr int most = 32;
  footprint list_[most];
  int size_ = 0;
};

/// Whether `Less` is an operator that is known to compare two `T`s. Pointers may stand for strings, which compare
/// otherwise.
template <class Less, class T>
concept plain_order =
    !std::is_pointer_v<T> && ((is_operator<Less, less, T> && requires(const T& item) { item < item; }) ||
                              (is_operator<Less, greater, T> && requires(const T& item) { item > item; }));

/// Whether a range takes memory. A search through one that is only computed may span more items than a pass could.
template <class It>
concept stored = !std::is_same_v<iterator_system_t<It>, any_system_tag>;

inline namespace IMPEL_BUILD {

/// Each member verifies something, and returns the checker for the next.
template <class Policy>
class checker {
 public:
  IMPEL_HOST_DEVICE checker(const Policy& policy, const char* algorithm) : policy_(policy), algorithm_(algorithm) {}

  // ---- Overlap, which addresses alone show ----

  /// Notes an input, from `first` to an end or for a count, and others of its length.
  template <class It, class Extent, class... Others>
  IMPEL_HOST_DEVICE checker& reads(const It& first, [[maybe_unused]] const Extent& extent, const Others&... others) {
    index count = 0;
    if constexpr (std::is_same_v<Extent, index>) {
      count = extent;
    } else if constexpr (is_deferred_end_of<Extent, It>) {
      count = detail::smaller<index>(extent.length.bound, 1);  // The host knows no more.
    } else if constexpr (random_access<It>) {
      count = detail::length_of(first, extent);
    }
    noted_.add(first, count);
    (noted_.add(others, count), ...);
    read_ += count;
    return *this;
  }

  /// The outputs are as long as the inputs together, and overlap none.
  template <class... Outs>
  IMPEL_HOST_DEVICE checker& writes(const Outs&... outs) {
    return keep_apart(leeway::none, read_, outs...);
  }

  /// The data decides how long the outputs are. None may start within an input.
  template <class... Outs>
  IMPEL_HOST_DEVICE checker& writes_some(const Outs&... outs) {
    return keep_apart(leeway::none, detail::smaller<index>(read_, 1), outs...);
  }

  /// As `writes`, but the output may be the very same range as an input.
  template <class Out>
  IMPEL_HOST_DEVICE checker& overwrites(const Out& out) {
    return keep_apart(leeway::same_range, read_, out);
  }

  /// As `overwrites`, but a sequential copy may also go towards the front, as the standard's does.
  template <class In, class Extent, class Out>
  IMPEL_HOST_DEVICE checker& copies(const In& first, const Extent& extent, const Out& out) {
    using Runner = std::conditional_t<policy<Policy>, Policy, iterator_system_t<Out>>;
    constexpr bool in_order = requires { requires serial_backend<backend_of<Runner>>; };
    return reads(first, extent).keep_apart(in_order ? leeway::earlier_start : leeway::same_range, read_, out);
  }

  // ---- Order and indices, which take a pass over the items ----

  /// `less` need not compare the items of one range with each other if they differ in kind from the other's.
  template <class A, class B, class Less>
  IMPEL_HOST_DEVICE checker& both_sorted(A first1, A last1, B first2, B last2, Less less) {
    using T = value_t<A>;
    using U = value_t<B>;
    constexpr bool alike = std::is_same_v<T, U> || (std::is_arithmetic_v<T> && std::is_arithmetic_v<U>);
    if constexpr (alike || plain_order<Less, T>) sorted("the first range is not sorted", first1, last1, less);
    if constexpr (alike || plain_order<Less, U>) sorted("the second range is not sorted", first2, last2, less);
    return *this;
  }

  template <class It, class End, class Less>
  IMPEL_HOST_DEVICE checker& sorted(const char* problem, It first, End last, Less less) {
    return refuse_pairs(problem, first, last, detail::bind_front(out_of_order{}, less));
  }

  template <class It, class End>
  IMPEL_HOST_DEVICE checker& offsets_rise(It first, End last) {
    return sorted("the offsets fall", first, last, less<>{});
  }

  template <class It, class Counts>
  IMPEL_HOST_DEVICE checker& edges_rise(It edges, Counts first, Counts last) {
    const index bins = detail::larger<index>(detail::length_of(first, last), 0);
    return sorted("the edges fall", edges, detail::advanced(edges, bins + 1), less<>{});
  }

  template <class It, class Pred>
  IMPEL_HOST_DEVICE checker& partitioned(It first, It last, Pred pred) {
    return refuse_pairs_once("the range is not partitioned", first, last,
                             detail::bind_front(fails_before_passing{}, pred));
  }

  /// The range is in order as far as `value` can tell, which is all that a search needs.
  template <class Search, class It, class Value, class Less>
  IMPEL_HOST_DEVICE checker& searchable(Search /*search*/, It first, It last, const Value& value, Less less) {
    const auto values = detail::repeated<Policy>(value);
    return refuse_pairs_once(unsorted(), first, last,
                             detail::bind_front(misleads_search<Search>{}, less, values, index{1}));
  }

  /// A user's `less` may take only an item and a value, even if their types are the same.
  template <class Search, class It, class Values, class End, class Less>
  IMPEL_HOST_DEVICE checker& searchable(Search /*search*/, It first, It last, Values values, End values_end,
                                        Less less) {
    if constexpr (stored<It> && plain_order<Less, value_t<It>>) {
      sorted(unsorted(), first, last, less);
    } else if constexpr (stored<It> && random_access<Values>) {
      const held count{detail::length_of(values, values_end)};
      refuse_pairs(unsorted(), first, last, detail::bind_front(misleads_search<Search>{}, less, values, count));
    }
    return *this;
  }

  /// Each of `n` indices in `map`, where it is `used`, leads from `target` to an item that exists, as far as can be
  /// known, and that is in none of the ranges noted last.
  template <class Map, class Length, class Target, class... Flags>
  IMPEL_HOST_DEVICE checker& indexes(Map map, Length n, const Target& target, Flags... used) {
    const auto refuse = [&](const char* problem, index low, index high) {
      if (low > high) return;
      const auto faults =
          detail::mapped(detail::bind_front(position_if_within{}, low, high), positions(), map, used...);
      detail::complain_of_first(policy_, {algorithm_, problem}, faults, n);
    };
    refuse("the map has a negative index", PTRDIFF_MIN, -1);
    footprints arrays;
    arrays.add(target, 0);
    for (const footprint array : arrays) {
      if (const index limit = items_that_fit(array); limit != nowhere) {
        refuse("the map has an index past the end of the allocation", limit, nowhere);
      }
      for (const footprint other : noted_) {
        const index_pair shared = array.positions_in(other);
        refuse("the map makes the output overlap an input", shared.first, shared.second);
      }
    }
    return *this;
  }

 private:
  enum class leeway { none, same_range, earlier_start };

  IMPEL_HOST_DEVICE static const char* unsorted() { return "the range is not sorted"; }

  /// The outputs then take the place of the inputs as the ranges noted.
  template <class... Outs>
  IMPEL_HOST_DEVICE checker& keep_apart(leeway allowed, index count, const Outs&... outs) {
    if constexpr (policy<Policy>) {
      if (detail::is_rehearsal(detail::value_of(policy_).options)) return *this;  // Its addresses may be made up.
    }
    footprints written;
    (written.add(outs, count), ...);
    for (const footprint out : written) {
      for (const footprint in : noted_) {
        const bool harmless = allowed == leeway::earlier_start ? out.start <= in.start
                                                               : allowed == leeway::same_range && out.start == in.start;
        if (harmless && out.item_bytes == in.item_bytes) continue;
        if (const index first = out.positions_in(in).first; first < count) {
          complaint(algorithm_, "the output overlaps an input")(first);
        }
      }
    }
    noted_ = written;
    return *this;
  }

  template <class It, class End, class Fault>
  IMPEL_HOST_DEVICE checker& refuse_pairs(const char* problem, It first, End last, Fault fault) {
    const auto n = detail::length_of(first, last);
    const auto faults = detail::mapped(detail::bind_front(position_if_pair_is_faulty{}, fault, held{n}),
                                       detail::cursors_from(first), positions());
    detail::complain_of_first(policy_, {algorithm_, problem}, faults, n);
    return *this;
  }

  /// For a search that functors make once for each item, under `impel::seq` or in a kernel. A pass each time would
  /// never end.
  template <class It, class Fault>
  IMPEL_HOST_DEVICE checker& refuse_pairs_once([[maybe_unused]] const char* problem, [[maybe_unused]] It first,
                                               [[maybe_unused]] It last, [[maybe_unused]] Fault fault) {
    if constexpr (!is_seq<Policy> && stored<It>) {
#ifdef __CUDA_ARCH__
      IMPEL_INSTANTIATE(refuse_pairs(problem, first, last, fault));
#else
      refuse_pairs(problem, first, last, fault);
#endif
    }
    return *this;
  }

  /// Only CUDA tells where the allocation around an address ends.
  IMPEL_HOST_DEVICE static index items_that_fit([[maybe_unused]] footprint array) {
#if IMPEL_HAS_CUDA && !defined(__CUDA_ARCH__)
    if constexpr (std::is_same_v<backend_of<Policy>, cuda::backend>) {
      if (const std::intptr_t end = gpu::allocation_end(array.start)) return (end - array.start) / array.item_bytes;
    }
#endif
    return nowhere;
  }

  const Policy& policy_;
  const char* algorithm_;
  footprints noted_;
  index read_ = 0;
};

}  // namespace IMPEL_BUILD
}  // namespace impel::detail
IMPEL_SHARED_CODE_END
