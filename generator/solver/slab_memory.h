// Memory for slabs. A page fault costs more than solving the slabs on the page, so memory is taken from the system in
// huge pages and passed from one table to the next.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <stdexcept>
#include <vector>

#include "generator/solver/slab.h"
#include "system/pages.h"

namespace antibase {

class OutOfMemory : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Hands out pieces of one size, up to a limit. Thread-safe.
class MemoryPool {
 public:
  static constexpr std::size_t kPieceBytes = std::size_t{16} << 10;

  explicit MemoryPool(std::uint64_t limit_bytes) : limit_bytes_(limit_bytes) {}

  // The piece's contents are arbitrary. Throws OutOfMemory.
  std::byte* take();
  void give_back(const std::vector<std::byte*>& pieces);

 private:
  void map_region();

  const std::uint64_t limit_bytes_;
  std::mutex mutex_;
  std::vector<Pages> regions_;
  std::vector<std::byte*> returned_;
  std::byte* fresh_ = nullptr;
  std::byte* fresh_end_ = nullptr;
  std::uint64_t peak_bytes_ = 0;
};

// One thread's share of a table's memory. It all returns to the pool when the arena is destroyed.
class Arena {
 public:
  explicit Arena(MemoryPool& pool) : pool_(&pool) {}
  ~Arena() { pool_->give_back(pieces_); }
  Arena(Arena&&) = default;
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;

  // The slab's contents are arbitrary.
  Slab* new_slab() {
    if (spare_.empty()) return static_cast<Slab*>(carve(slabs_, sizeof(Slab)));
    Slab* const slab = spare_.back();
    spare_.pop_back();
    return slab;
  }

  // Takes a slab, if there is one, for reuse. It may be from another arena of the same table.
  void recycle(Slab*& slab) {
    if (slab != nullptr) spare_.push_back(slab);
    slab = nullptr;
  }

  // At most a piece, and a multiple of 8.
  void* new_bytes(std::size_t size) { return carve(records_, size); }

  std::uint64_t bytes() const { return pieces_.size() * MemoryPool::kPieceBytes; }

 private:
  struct Cursor {
    std::byte* next = nullptr;
    std::size_t left = 0;
  };

  void* carve(Cursor& cursor, std::size_t size) {
    assert(size <= MemoryPool::kPieceBytes && size % 8 == 0);
    if (cursor.left < size) cursor = {pieces_.emplace_back(pool_->take()), MemoryPool::kPieceBytes};
    cursor = {cursor.next + size, cursor.left - size};
    return cursor.next - size;
  }

  MemoryPool* pool_;
  std::vector<std::byte*> pieces_;
  std::vector<Slab*> spare_;
  Cursor slabs_;
  Cursor records_;
};

}  // namespace antibase
