// The cache of decoded blocks: a ring buffer of fixed size, in which the newest blocks overwrite the oldest. Each block
// is stored after a word that holds its number. Thread-safe.
//
// A reader takes no lock and writes nothing. It reads the words that it needs, and then checks that the ring's head has
// not overwritten the block meanwhile. If it has, the read counts as a miss. Once the ring is full, a block is admitted
// only if it is missed twice in a short time, so that scattered probes of large tables do not evict the small tables.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>

#include "probe/format/decoded_block.h"
#include "system/pages.h"

namespace antibase::probe {

// Records where the cache has one block of one file. The file's owner keeps the slots, which start empty. Several
// blocks may share a slot, which then refers to the block that was stored last.
class BlockSlot {
 public:
  void set_constant(std::uint64_t block, unsigned value) {
    state_.store((block << kBlockShift) | (value << 1) | 1, std::memory_order_relaxed);
  }

 private:
  friend class BlockCache;

  static constexpr int kBlockShift = 32;

  // If the lowest bit is set, the block is constant, and the other bits hold its number and its value. Otherwise they
  // hold its place in the ring and its shape. For a block that was not admitted, the shape is kNotAdmitted, and the
  // place is the number of misses that the cache had counted by then.
  std::atomic<std::uint64_t> state_ = 0;
};

class BlockCache {
 public:
  // Room for the largest block, several times over.
  static constexpr std::size_t kLeastBytes = std::size_t{1} << 20;

  // Memory is taken from the system only as it fills. Throws std::bad_alloc.
  explicit BlockCache(std::size_t bytes);

  // Returns nothing on a miss. If blocks share the slot, `block` must be the number of the block that is wanted.
  std::optional<unsigned> value(const BlockSlot& slot, BlockAddress address,
                                std::optional<std::uint64_t> block = std::nullopt) const {
    const std::uint64_t state = slot.state_.load(std::memory_order_acquire);
    if ((state & 1) != 0) {
      if (block && *block != state >> BlockSlot::kBlockShift) return std::nullopt;
      return static_cast<std::uint32_t>(state) >> 1;
    }
    const std::uint64_t place = state >> kPlaceShift;
    const int shape = shape_of(state);
    const auto is_stale = [&] { return head_.load(std::memory_order_relaxed) - place > lap_; };
    if (shape == kNotAdmitted || is_stale()) return std::nullopt;
    const std::uint64_t start = place & (lap_ - 1);
    const auto word_at = [&](std::uint64_t word) {
      return std::atomic_ref(ring_[std::min(start + word, size_ - 1)]).load(std::memory_order_acquire);
    };
    if (block && *block != word_at(0)) return std::nullopt;
    const unsigned found = DecodedBlock::value([&](std::uint64_t word) { return word_at(word + 1); }, shape, address);
    if (is_stale()) return std::nullopt;
    return found;
  }

  // Adds the block if it is admitted. If another thread is adding a block, it does nothing, and does not wait.
  void offer(BlockSlot& slot, const DecodedBlock& block, std::uint64_t number = 0);

  std::size_t used_bytes() const;

 private:
  static constexpr int kPlaceShift = DecodedBlock::kShapeBits + 1;
  static constexpr int kNotAdmitted = (1 << DecodedBlock::kShapeBits) - 1;

  static int shape_of(std::uint64_t state) { return static_cast<int>(state >> 1) & kNotAdmitted; }
  static std::uint64_t state_of(std::uint64_t place, int shape) {
    return (place << kPlaceShift) | static_cast<std::uint64_t>(shape << 1);
  }

  bool admits(BlockSlot& slot);

  const std::uint64_t size_;  // in words
  const std::uint64_t lap_;   // a power of two above the size: a place is a number of laps plus a word of the ring
  const system::Pages pages_;
  std::uint64_t* const ring_;

  // The place after the newest block. It starts two laps in, so that place 0 is stale.
  alignas(64) std::atomic<std::uint64_t> head_;
  alignas(64) std::mutex adding_;
  std::uint64_t misses_ = 0;  // since the ring filled; guarded by the mutex
};

}  // namespace antibase::probe
