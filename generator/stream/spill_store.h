// Buffers that go to a scratch file when memory is short, and come back when they are next used. Thread-safe, but each
// buffer may have only one writer at a time. All of it throws WriteError and OutOfMemory.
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

namespace antibase {

// Memory that a plan has promised to no solve. A store takes from it before it writes to its file.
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

class SpillStore {
 public:
  // The file is made only if it is needed, beside `path`, and lasts no longer than the store.
  SpillStore(MemoryPool& pool, SpareMemory& spare, std::filesystem::path path, const Disk& disk)
      : pool_(pool), spare_(spare), path_(std::move(path)), disk_(disk) {}
  ~SpillStore() { spare_.give_back(borrowed_bytes_); }
  SpillStore(const SpillStore&) = delete;
  SpillStore& operator=(const SpillStore&) = delete;

  // The buffers take more only while they are pinned.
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
  const Disk& disk_;

  std::mutex mutex_;
  std::uint64_t budget_bytes_ = 0;
  std::uint64_t borrowed_bytes_ = 0;
  std::uint64_t used_bytes_ = 0;

  // Those in memory, in the order in which they are to leave it. The small ones go only once the large ones have.
  std::list<SpillBuffer*> large_lru_;
  std::list<SpillBuffer*> small_lru_;

  std::optional<AtomicFile> file_;
  std::uint64_t file_bytes_ = 0;
  std::multimap<std::uint64_t, std::uint64_t> free_extents_;  // from size to offset
  std::vector<std::uint8_t> transfer_;
};

// Bytes in the pool's pieces. They are reached through a Pin.
class SpillBuffer {
 public:
  explicit SpillBuffer(SpillStore& store) : store_(store) {}
  ~SpillBuffer();
  SpillBuffer(const SpillBuffer&) = delete;
  SpillBuffer& operator=(const SpillBuffer&) = delete;

  std::size_t size() const { return size_; }
  bool is_small() const { return size_ < 4 * MemoryPool::kChunkBytes; }

  // Another thread may send it to the file at any time, unless it is pinned.
  bool is_in_memory() const;

 private:
  friend class SpillStore;
  friend class Pin;

  SpillStore& store_;
  std::size_t size_ = 0;
  std::vector<std::byte*> chunks_;
  int pins_ = 0;
  bool is_in_file_ = false;  // as it is now
  std::uint64_t extent_offset_ = 0;
  std::uint64_t extent_bytes_ = 0;

  // Its node is in one of the store's lists while it is unpinned and in memory, and here otherwise, so unpinning cannot
  // fail.
  std::list<SpillBuffer*> own_node_{this};
  std::list<SpillBuffer*>::iterator node_ = own_node_.begin();
};

// Keeps a buffer in memory.
class Pin {
 public:
  static constexpr std::size_t kChunkBytes = MemoryPool::kChunkBytes;

  explicit Pin(SpillBuffer& buffer);
  ~Pin();
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;

  std::size_t size() const { return buffer_.size_; }

  // What follows the item in memory is the buffer's as far as the end of its piece.
  template <class Item>
  Item* at(std::size_t offset) const {
    return reinterpret_cast<Item*>(buffer_.chunks_[offset / kChunkBytes] + (offset % kChunkBytes));
  }

  // To be called by whoever writes through `at`, other than into new room.
  void note_change() { buffer_.is_in_file_ = false; }

  // Adds room at the end, and returns its offset. The second skips to the next piece if the room and its slack would
  // span two.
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

  // So that it may grow to this size without going to the pool.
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

}  // namespace antibase
