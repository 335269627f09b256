// Memory for slabs. A page fault costs more than solving the slabs on the page, so memory is taken from the system in
// huge pages and is reused from one table to the next.
//
// A MemoryPool owns the memory, and lends it in chunks of one size. An Arena is a bump allocator on top of those
// chunks.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "generator/solver/slab.h"
#include "system/pages.h"

namespace antibase::generator {

// Thrown when the pool has reached its limit, or the system has no more memory to give.
class OutOfMemory : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Lends chunks of one size, up to a limit on their total. It returns memory to the system only when it is destroyed,
// and must outlive every borrower. `take` and `give_back` are thread-safe.
class MemoryPool {
 public:
  static constexpr std::size_t kChunkBytes = std::size_t{16} << 10;

  explicit MemoryPool(std::uint64_t limit_bytes) : limit_bytes_(limit_bytes) {}

  // Appends at least one chunk to `chunks`, and at most `wanted`. They are not initialized. Throws OutOfMemory.
  void take(std::size_t wanted, std::vector<std::byte*>& chunks);
  void give_back(const std::vector<std::byte*>& chunks);

  std::uint64_t peak_bytes() const { return peak_bytes_; }

 private:
  void map_region();

  const std::uint64_t limit_bytes_;
  std::mutex mutex_;
  std::vector<system::Pages> regions_;
  std::vector<std::byte*> returned_;
  std::byte* fresh_ = nullptr;
  std::byte* fresh_end_ = nullptr;
  std::uint64_t peak_bytes_ = 0;
};

// One thread's share of a table's memory. It is not thread-safe. Everything that it has allocated returns to the pool
// when it is destroyed. Each function that allocates may throw OutOfMemory.
class alignas(64) Arena {
 public:
  explicit Arena(MemoryPool& pool) : pool_(&pool) {}
  ~Arena() {
    if (!chunks_.empty()) pool_->give_back(chunks_);
  }
  Arena(Arena&&) = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  // The slab is not initialized.
  Slab* new_slab() {
    if (spare_.empty()) return static_cast<Slab*>(bump_allocate(slabs_, sizeof(Slab)));
    Slab* const slab = spare_.back();
    spare_.pop_back();
    return slab;
  }

  // Keeps a slab for reuse, and sets the pointer to null. It does nothing if the pointer is null already. The slab may
  // come from another arena of the same table.
  void recycle(Slab*& slab) {
    if (slab != nullptr) spare_.push_back(slab);
    slab = nullptr;
  }

  std::byte* new_chunk() {
    Cursor whole;
    return room_at(whole, MemoryPool::kChunkBytes);
  }

  // These two allocate an object whose size is known only once it is written. `reserve_bytes` returns room for up to
  // one chunk's bytes, and `commit_bytes` then keeps the first `size` of them, which must be a multiple of 8.
  std::byte* reserve_bytes(std::size_t size) { return room_at(records_, size); }
  void commit_bytes(std::size_t size) { bump_allocate(records_, size); }

  std::uint64_t bytes() const { return chunks_.size() * MemoryPool::kChunkBytes; }

 private:
  struct Cursor {
    std::byte* next = nullptr;
    std::size_t left = 0;
  };

  std::byte* room_at(Cursor& cursor, std::size_t size) {
    assert(size <= MemoryPool::kChunkBytes);
    if (cursor.left >= size) return cursor.next;
    // A large arena takes several chunks at once, so that threads seldom contend for the pool.
    if (used_chunks_ == chunks_.size()) pool_->take(std::clamp<std::size_t>(used_chunks_ / 16, 1, 64), chunks_);
    cursor = {chunks_[used_chunks_++], MemoryPool::kChunkBytes};
    return cursor.next;
  }

  void* bump_allocate(Cursor& cursor, std::size_t size) {
    assert(size % 8 == 0);
    std::byte* const start = room_at(cursor, size);
    cursor = {start + size, cursor.left - size};
    return start;
  }

  MemoryPool* pool_;
  std::vector<std::byte*> chunks_;
  std::size_t used_chunks_ = 0;
  std::vector<Slab*> spare_;
  Cursor slabs_;
  Cursor records_;
};

}  // namespace antibase::generator
