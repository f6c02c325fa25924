// The pool of pool.h, one for each thread.
#pragma once

#include <impel/mr/pool.h>

namespace impel::mr {

/// The calling thread's pool. Its first call names the upstream resource, or throws `std::invalid_argument`.
/// The second parameter is unused: Thrust's has it, so programs supply it.
template <class Upstream, class = void>
unsynchronized_pool_resource<Upstream>& tls_pool(Upstream* upstream = nullptr) {
  thread_local unsynchronized_pool_resource<Upstream> pool(upstream);
  return pool;
}

}  // namespace impel::mr
