// Copies items to the positions that a map lists.
#pragma once

#include <impel/detail/algorithm.h>
#include <impel/steps/parts/visit.h>

IMPEL_SHARED_CODE_BEGIN
namespace impel::detail {

struct scatter_item {
  template <class Assign, class Out, class Item, class Position>
  IMPEL_HOST_DEVICE void operator()(const Assign& assign, Out out, Item&& item, const Position& position,
                                    bool wanted = true) const {
    if (wanted) assign(*detail::advanced(out, static_cast<index>(position)), static_cast<Item&&>(item));
  }
};

template <class Out>
IMPEL_HOST_DEVICE auto scattering_to(Out out) {
  return detail::bind_front(scatter_item{}, assign_item{}, out);
}

/// Whether a scatter calls no code of the user's, so that all its cost is in memory.
template <class In, class Map, class Out>
concept scatters_bytes = contiguous<In> && contiguous<Map> && contiguous<Out> && std::is_integral_v<value_t<Map>> &&
                         serial::copies_bytes<value_t<In>*, value_t<Out>*>;

/// Whether a few samples of a map jump about, within as little memory as one core's cache holds. Threads that wrote
/// there would spend their time taking its lines from each other.
template <class Position>
bool is_crowded(Position* map, index n, index item_bytes) {
  constexpr index samples = 8, line_bytes = 64, cache_bytes = 1 << 20;
  if (n < 2 || n * item_bytes > cache_bytes) return false;
  index lowest = INT64_MAX, highest = INT64_MIN, jumps = 0;
  for (index sample = 0; sample < samples; ++sample) {
    const index i = sample * (n - 2) / (samples - 1);
    // NOLINTNEXTLINE(bugprone-signed-char-misuse): a position is a number.
    const auto a = static_cast<index>(map[i]), b = static_cast<index>(map[i + 1]);
    const index low = smaller(a, b), high = larger(a, b);
    lowest = smaller(lowest, low), highest = larger(highest, high);
    jumps += (high - low) * item_bytes > line_bytes ? 1 : 0;
  }
  return jumps > samples / 2 && (highest - lowest) * item_bytes <= cache_bytes;
}

inline namespace IMPEL_BUILD {

struct scatter_bytes {
  template <class Context, class In, class Position, class T>
  void operator()(const Context& context, In items, index n, Position* map, T* out) const {
    if (!detail::is_crowded(map, n, sizeof(T))) {
      return detail::visit_items(context, n, detail::scattering_to(out), items, map);
    }
    for (index i = 0; i < n; ++i) out[static_cast<index>(map[i])] = items[i];  // NOLINT(bugprone-signed-char-misuse)
  }
};

}  // namespace IMPEL_BUILD
}  // namespace impel::detail

namespace impel::inline IMPEL_BUILD {

/// Does `out[map[i]] = first[i]`. `out` is random access, and overlaps no input. The map holds valid positions in it.
/// Writes to a position that is listed twice race: any of several numbers may win, and larger items may be torn.
template <policy Policy, class In, detail::end_of<In> End, class Map, class Out>
  requires detail::random_access<Out>
IMPEL_HOST_DEVICE void scatter(Policy&& policy, In first, End last, Map map, Out out) {
  IMPEL_CALL(policy, reads(first, last, map).indexes(map, detail::length_of(first, last), out));
  if constexpr (detail::runs_on_threads<Policy> && detail::scatters_bytes<In, Map, Out>) {
    steps::run<steps::direct_step>(policy, detail::scatter_bytes{}, first, detail::length_of(first, last), map, out);
  } else {
    detail::visit_items(policy, detail::length_of(first, last), detail::scattering_to(out), first, map);
  }
}
IMPEL_POLICY_IS_OPTIONAL(scatter)

/// `scatter` where `pred(stencil[i])` holds. Elsewhere the map need not hold a valid position.
template <policy Policy, class In, detail::end_of<In> End, class Map, class Stencil, class Out, class Pred = identity<>>
  requires detail::random_access<Out>
IMPEL_HOST_DEVICE void scatter_if(Policy&& policy, In first, End last, Map map, Stencil stencil, Out out,
                                  Pred pred = {}) {
  IMPEL_CALL(policy, reads(first, last, map, stencil)
                         .indexes(map, detail::length_of(first, last), out, detail::flags_where(pred, stencil)));
  const auto n = detail::length_of(first, last);
  detail::visit_flagged(policy, detail::flags_where(pred, stencil), n,
                        [&](auto wanted) { return detail::calls_of(detail::scattering_to(out), first, map, wanted); });
}
IMPEL_POLICY_IS_OPTIONAL(scatter_if)

}  // namespace impel::inline IMPEL_BUILD
IMPEL_SHARED_CODE_END
