// A pool that never touches the memory it manages, which may therefore be a device's.
#pragma once

#include <impel/mr/allocator.h>
#include <impel/mr/fancy_pointer_resource.h>
#include <impel/mr/pool_options.h>

#include <algorithm>
#include <stdexcept>
#include <vector>

namespace impel::mr {

/// Keeps memory from `Upstream` for reuse, and its records of it in host memory from `Bookkeeper`. Both resources, by
/// default the global ones, must outlive it. One thread at a time may use it.
template <class Upstream, class Bookkeeper>
class disjoint_unsynchronized_pool_resource : public memory_resource<typename Upstream::pointer> {
 public:
  using pointer = typename Upstream::pointer;

  static constexpr pool_options get_default_options() { return {}; }

  /// Throws `std::invalid_argument` unless `options.validate()`.
  disjoint_unsynchronized_pool_resource(Upstream* upstream, Bookkeeper* bookkeeper, pool_options options = {})
      : upstream_(upstream), bookkeeper_(bookkeeper), options_(options) {
    if (!upstream || !bookkeeper) throw std::invalid_argument("impel: a pool was given a null resource");
    if (!options.validate()) throw std::invalid_argument("impel: a pool's options contradict each other");
  }
  disjoint_unsynchronized_pool_resource(pool_options options = {})
      : disjoint_unsynchronized_pool_resource(mr::get_global_resource<Upstream>(),
                                              mr::get_global_resource<Bookkeeper>(), options) {}

  disjoint_unsynchronized_pool_resource(const disjoint_unsynchronized_pool_resource&) = delete;
  disjoint_unsynchronized_pool_resource& operator=(const disjoint_unsynchronized_pool_resource&) = delete;
  ~disjoint_unsynchronized_pool_resource() override { release(); }

  /// Gives all memory back to the upstream resource, even what is in use, which must then not be deallocated.
  void release() noexcept {
    give_back_all(chunks_);
    give_back_all(lent_);
    give_back_all(cached_);
    buckets_.clear();
  }

  [[nodiscard]] pointer do_allocate(std::size_t bytes, std::size_t alignment = IMPEL_MR_DEFAULT_ALIGNMENT) override {
    if (is_oversized(bytes, alignment)) {
      return pointer(lend(std::max(bytes, options_.smallest_block_size), std::max(alignment, options_.alignment)));
    }
    const std::size_t rank = rank_of(bytes);
    while (buckets_.size() <= rank) buckets_.push_back({list<void*>(&bookkeeper_)});
    bucket& from = buckets_[rank];
    if (from.idle.empty()) refill(from, options_.smallest_block_size << rank);
    void* const block = from.idle.back();
    from.idle.pop_back();
    return pointer(block);
  }

  void do_deallocate(pointer block, std::size_t bytes, std::size_t alignment = IMPEL_MR_DEFAULT_ALIGNMENT) override {
    if (is_oversized(bytes, alignment)) return take_back(impel::raw_pointer_cast(block));
    buckets_[rank_of(bytes)].idle.push_back(impel::raw_pointer_cast(block));
  }

 private:
  template <class T>
  using list = std::vector<T, allocator<T, fancy_pointer_resource<Bookkeeper, void*>>>;

  struct region {
    void* address;
    std::size_t bytes, alignment;
  };

  /// The blocks of one size.
  struct bucket {
    list<void*> idle;
    std::size_t blocks = 0, blocks_in_last_chunk = 0;
  };

  // Lists get their room before memory is handed out, so that deallocating never fails and a failure leaks nothing.
  template <class T>
  static void make_room(list<T>& records, std::size_t total) {
    if (total > records.capacity()) records.reserve(std::max(total, 2 * records.capacity()));
  }

  bool is_oversized(std::size_t bytes, std::size_t alignment) const {
    return bytes > options_.largest_block_size || alignment > options_.alignment;
  }

  /// How often the smallest block must double to hold `bytes`.
  std::size_t rank_of(std::size_t bytes) const {
    return bytes == 0 ? 0 : static_cast<std::size_t>(std::bit_width((bytes - 1) / options_.smallest_block_size));
  }

  region obtain(std::size_t bytes, std::size_t alignment) {
    try {
      return {upstream_.allocate(bytes, alignment), bytes, alignment};
    } catch (const std::bad_alloc&) {
      if (cached_.empty()) throw;
    }
    give_back_all(cached_);
    return {upstream_.allocate(bytes, alignment), bytes, alignment};
  }

  void give_back(const region& held) noexcept { upstream_.deallocate(held.address, held.bytes, held.alignment); }
  void give_back_all(list<region>& regions) noexcept {
    for (const region& held : regions) give_back(held);
    regions.clear();
  }

  void refill(bucket& empty, std::size_t block_size) {
    const std::size_t wanted = std::max(options_.fewest_blocks(block_size), 2 * empty.blocks_in_last_chunk);
    const std::size_t allowed = std::min(options_.max_blocks_per_chunk, options_.max_bytes_per_chunk / block_size);
    const std::size_t blocks = std::max(std::min(wanted, allowed), std::size_t{1});
    make_room(empty.idle, empty.blocks + blocks);
    make_room(chunks_, chunks_.size() + 1);
    auto* const chunk =
        static_cast<char*>(chunks_.emplace_back(obtain(blocks * block_size, options_.alignment)).address);
    for (std::size_t i = blocks; i-- > 0;) empty.idle.push_back(chunk + i * block_size);
    empty.blocks += blocks;
    empty.blocks_in_last_chunk = blocks;
  }

  /// Lends the smallest cached region that suits the request, or else a new one.
  void* lend(std::size_t bytes, std::size_t alignment) {
    const auto suits = [](std::size_t has, std::size_t needs, std::size_t cutoff) {
      return has == needs || (has > needs && has / needs < cutoff);
    };
    make_room(lent_, lent_.size() + 1);
    make_room(cached_, cached_.size() + lent_.size() + 1);
    region* best = nullptr;
    for (region& cached : cached_) {
      if (suits(cached.bytes, bytes, options_.cached_size_cutoff_factor) &&
          suits(cached.alignment, alignment, options_.cached_alignment_cutoff_factor) &&
          (!best || cached.bytes < best->bytes)) {
        best = &cached;
      }
    }
    return lent_.emplace_back(best ? remove(cached_, *best) : obtain(bytes, alignment)).address;
  }

  void take_back(void* address) {
    const auto lent = std::find_if(lent_.rbegin(), lent_.rend(), [&](region held) { return held.address == address; });
    if (lent == lent_.rend()) return;
    const region returned = remove(lent_, *lent);
    if (options_.cache_oversized) {
      cached_.push_back(returned);
    } else {
      give_back(returned);
    }
  }

  static region remove(list<region>& regions, region& one) {
    const region removed = std::exchange(one, regions.back());
    regions.pop_back();
    return removed;
  }

  fancy_pointer_resource<Upstream, void*> upstream_;
  fancy_pointer_resource<Bookkeeper, void*> bookkeeper_;
  pool_options options_;
  list<bucket> buckets_ = list<bucket>(&bookkeeper_);
  list<region> chunks_ = list<region>(&bookkeeper_);
  list<region> lent_ = list<region>(&bookkeeper_);    ///< Oversized, and in use.
  list<region> cached_ = list<region>(&bookkeeper_);  ///< Oversized, and idle.
};

}  // namespace impel::mr
