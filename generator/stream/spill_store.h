// Buffers that are spilled to a scratch file when memory is short, the least recently used first, and are read back
// when they are next pinned.
//
// Everything here is thread-safe, except that each buffer may have only one writer at a time. Pinning a buffer, growing
// it or setting the budget may throw WriteError or OutOfMemory.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <list>
#include <map>
#include <mutex>
#include <optional>
#include <span>
#include <vector>

#include "generator/solver/slab_memory.h"
#include "system/atomic_file.h"

namespace antibase::generator {

// The memory that a plan has not promised to any solve. A store borrows from it before it resorts to its file.
class SpareMemory {
 public:
  explicit SpareMemory(std::uint64_t bytes = 0) : bytes_(bytes) {}

  bool try_to_take(std::uint64_t bytes) {
    for (std::uint64_t left = bytes_; left >= bytes;) {
      if (bytes_.compare_exchange_weak(left, left - bytes)) return true;
    }
    return false;
  }
  void give_back(std::uint64_t bytes) { bytes_ += bytes; }

 private:
  std::atomic<std::uint64_t> bytes_;
};

class SpillBuffer;

// Manages the memory of its buffers, and owns their scratch file. It must outlive the buffers, and the pool, the spare
// memory and the disk must outlive it.
class SpillStore {
 public:
  // The file is created beside `path`, only when it is first needed. It is gone when the store is destroyed.
  SpillStore(MemoryPool& pool, SpareMemory& spare, std::filesystem::path path, const system::Disk& disk)
      : pool_(pool), spare_(spare), path_(std::move(path)), disk_(disk) {}
  ~SpillStore() { spare_.give_back(borrowed_bytes_); }
  SpillStore(const SpillStore&) = delete;
  SpillStore& operator=(const SpillStore&) = delete;

  // Sets how much memory the buffers may use, and spills some if they use more. They exceed the budget only by what is
  // borrowed from the spare memory, or is pinned.
  void set_budget(std::uint64_t bytes);

 private:
  friend class SpillBuffer;
  friend class Pin;

  // These are called with the mutex held.
  void add_chunks(SpillBuffer& buffer, std::size_t chunks);
  void spill_for(std::uint64_t bytes);
  void write_out(SpillBuffer& buffer);
  void read_back(SpillBuffer& buffer);
  void remove_from_lru(SpillBuffer& buffer);
  void release_chunks(SpillBuffer& buffer);
  void release_extent(SpillBuffer& buffer);

  MemoryPool& pool_;
  SpareMemory& spare_;
  const std::filesystem::path path_;
  const system::Disk& disk_;

  std::mutex mutex_;
  std::uint64_t budget_bytes_ = 0;
  std::uint64_t borrowed_bytes_ = 0;
  std::uint64_t used_bytes_ = 0;

  // The unpinned buffers that are in memory, the least recently used first. Small ones are spilled only when no large
  // one is left.
  std::list<SpillBuffer*> large_lru_;
  std::list<SpillBuffer*> small_lru_;

  std::optional<system::AtomicFile> file_;
  std::uint64_t file_bytes_ = 0;
  std::multimap<std::uint64_t, std::uint64_t> free_extents_;  // from size to offset
  std::vector<std::uint8_t> transfer_;
};

// A growable array of bytes, stored in chunks of the pool. Its contents can be reached only through a Pin.
class SpillBuffer {
 public:
  explicit SpillBuffer(SpillStore& store) : store_(store) {}
  ~SpillBuffer();
  SpillBuffer(const SpillBuffer&) = delete;
  SpillBuffer& operator=(const SpillBuffer&) = delete;

  std::size_t size() const { return size_; }
  bool is_small() const { return size_ < 4 * MemoryPool::kChunkBytes; }

  // Unless the buffer is pinned, another thread may spill it at any time, so the answer is only a hint.
  bool is_in_memory() const;

 private:
  friend class SpillStore;
  friend class Pin;

  SpillStore& store_;
  std::size_t size_ = 0;
  std::vector<std::byte*> chunks_;
  int pins_ = 0;
  bool is_in_file_ = false;  // the file has an up-to-date copy
  std::uint64_t extent_offset_ = 0;
  std::uint64_t extent_bytes_ = 0;

  // The buffer's list node is in one of the store's lists while it is unpinned and in memory, and in `own_node_`
  // otherwise. Moving it needs no allocation, so unpinning cannot throw.
  std::list<SpillBuffer*> own_node_{this};
  std::list<SpillBuffer*>::iterator node_ = own_node_.begin();
};

// Keeps a buffer in memory for as long as the Pin lives. The constructor reads the buffer back if it was spilled.
class Pin {
 public:
  static constexpr std::size_t kChunkBytes = MemoryPool::kChunkBytes;

  explicit Pin(SpillBuffer& buffer);
  ~Pin();
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;

  std::size_t size() const { return buffer_.size_; }

  // The buffer is contiguous only within a chunk, so the pointer may be advanced only as far as the end of its chunk.
  template <class Item>
  Item* at(std::size_t offset) const {
    return reinterpret_cast<Item*>(buffer_.chunks_[offset / kChunkBytes] + (offset % kChunkBytes));
  }

  // Call this after changing existing bytes through `at`, so that the copy in the file is not reused. `grow` calls it
  // itself.
  void note_change() { buffer_.is_in_file_ = false; }

  // These two add room at the end, and return its offset. The second skips to the start of the next chunk if the room
  // and `slack` more bytes would not fit in this one.
  std::size_t grow(std::size_t bytes) {
    const std::size_t offset = buffer_.size_;
    reserve(offset + bytes);
    buffer_.size_ += bytes;
    note_change();
    return offset;
  }
  std::size_t grow_within_chunk(std::size_t bytes, std::size_t slack = 0) {
    const std::size_t left = kChunkBytes - (buffer_.size_ % kChunkBytes);
    const std::size_t skipped = bytes + slack > left ? left : 0;
    return grow(skipped + bytes) + skipped;
  }

  // Allocates enough chunks for the buffer to grow to `bytes`.
  void reserve(std::size_t bytes) {
    if (bytes > buffer_.chunks_.size() * kChunkBytes) add_chunks_for(bytes);
  }

  void append(std::span<const std::byte> bytes);
  void read(std::size_t offset, std::span<std::byte> bytes) const;

  // Calls visit(items) for each piece.
  template <class Item, class Visit>
  void for_each_chunk(const Visit& visit) const {
    for (std::size_t offset = 0; offset < size(); offset += kChunkBytes)
      visit(std::span<const Item>(at<Item>(offset), std::min(kChunkBytes, size() - offset) / sizeof(Item)));
  }

 private:
  void add_chunks_for(std::size_t bytes);

  SpillBuffer& buffer_;
};

}  // namespace antibase::generator
