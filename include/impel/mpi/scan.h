// Running folds that carry on from each rank to the next. `op` must be associative, but need not commute. An initial
// value must be the same on every rank. Each scan returns the end of this rank's output, which may be its input.
#pragma once

#include <impel/mpi/reduce.h>
#include <impel/steps/scan.h>

namespace impel::detail::distributed::inline IMPEL_BUILD {

template <class Policy, class In, class Out, class Start, class Op>
Out scan(const Policy& policy, MPI_Comm comm, In first, In last, Out out, Start start, Op op) {
  using T = typename Start::value_type;
  const index n = detail::length_of(first, last);
  const char* const name = Start::is_exclusive ? "mpi::exclusive_scan" : "mpi::inclusive_scan";
  distributed::collectively<T>(name, policy, comm, [&](group& ranks, const auto& context) {
    IMPEL_CHECK_AS(policy, name, reads(first, last).overwrites(out));
    const bool is_last = ranks.rank() + 1 == ranks.size();  // No rank needs its sum.
    const auto sums = distributed::fold_each_rank<T>(ranks, context, first, is_last ? 0 : n, op);
    if constexpr (Start::has_init) {
      const Start carried{steps::reduce(context, sums.data(), sums.earlier(), start.init, op)};
      steps::scan(context, first, n, out, carried, op);
    } else if (sums.earlier() > 0) {
      const inclusive_from<T> carried{distributed::fold_alone<T>(context, sums.data(), sums.earlier(), op)};
      steps::scan(context, first, n, out, carried, op);
    } else {
      steps::scan(context, first, n, out, start, op);
    }
    distributed::wait_for(context);
  });
  return detail::advanced(out, n);
}

}  // namespace impel::detail::distributed::inline IMPEL_BUILD

namespace impel::mpi::inline IMPEL_BUILD {

/// Writes to `out[i]` the fold of the lower ranks' items and this rank's up to the i-th, in the items' type. Returns
/// the end of this rank's output, which may be its input.
template <policy Policy, class In, class Out, class Op = plus<>>
Out inclusive_scan(Policy&& policy, MPI_Comm comm, In first, In last, Out out, Op op = {}) {
  return detail::distributed::scan(policy, comm, first, last, out, detail::inclusive<detail::value_t<In>>{}, op);
}

/// `inclusive_scan` that starts from `init`, which must be the same on every rank. It sums in the type that it does on
/// one machine.
///     __host__ Out inclusive_scan(policy, MPI_Comm comm, In first, In last, Out out, T init, Op op);
///     __host__ Out inclusive_scan(policy, MPI_Comm comm, In first, In last, Out out, Op op, T init);
template <policy Policy, class In, class Out, class A, class B>
Out inclusive_scan(Policy&& policy, MPI_Comm comm, In first, In last, Out out, A a, B b) {
  const auto [start, op] = detail::scan_arguments<Policy, detail::value_t<In>>(a, b);
  return detail::distributed::scan(policy, comm, first, last, out, start, op);
}

/// Writes to `out[i]` the fold of `init`, the lower ranks' items and this rank's before the i-th, in the type of
/// `init`. That must be the same on every rank. Returns the end of this rank's output, which may be its input.
template <policy Policy, class In, class Out, class T = detail::value_t<In>, class Op = plus<>>
Out exclusive_scan(Policy&& policy, MPI_Comm comm, In first, In last, Out out, T init = T(), Op op = {}) {
  return detail::distributed::scan(policy, comm, first, last, out, detail::exclusive_from<T>{init}, op);
}

}  // namespace impel::mpi::inline IMPEL_BUILD
