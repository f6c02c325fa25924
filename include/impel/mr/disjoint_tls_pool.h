// The pool of disjoint_pool.h, one for each thread.
#pragma once

#include <impel/mr/disjoint_pool.h>

namespace impel::mr {

/// The calling thread's pool. Its first call names both resources, or throws `std::invalid_argument`.
template <class Upstream, class Bookkeeper>
disjoint_unsynchronized_pool_resource<Upstream, Bookkeeper>& tls_disjoint_pool(Upstream* upstream = nullptr,
                                                                               Bookkeeper* bookkeeper = nullptr) {
  thread_local disjoint_unsynchronized_pool_resource<Upstream, Bookkeeper> pool(upstream, bookkeeper);
  return pool;
}

}  // namespace impel::mr
