#include "probe/block_cache.h"

#include <bit>

namespace antibase::probe {
namespace {

constexpr std::size_t kWordBytes = sizeof(std::uint64_t);

// Huge pages speed up a full cache. The first bytes use small pages, so that a program that probes once does not wait
// for a huge page to be cleared.
constexpr std::size_t kOnSmallPages = BlockCache::kLeastBytes;

// A miss counts as recent until there has been one more miss for every so many words of the ring. That is about a
// quarter as many misses as the ring has blocks.
constexpr std::uint64_t kWordsForARecentMiss = 2048;

}  // namespace

BlockCache::BlockCache(std::size_t bytes)
    : size_(std::max(bytes, kLeastBytes) / kWordBytes),
      lap_(std::bit_ceil(size_ + 1)),
      pages_(size_ * kWordBytes, kOnSmallPages),
      ring_(static_cast<std::uint64_t*>(pages_.start())),
      head_(2 * lap_) {}

bool BlockCache::admits(BlockSlot& slot) {
  if (used_bytes() < size_ * kWordBytes) return true;
  const std::uint64_t state = slot.state_.load(std::memory_order_relaxed);
  ++misses_;
  if (shape_of(state) == kNotAdmitted && misses_ - (state >> kPlaceShift) <= size_ / kWordsForARecentMiss) return true;
  slot.state_.store(state_of(misses_, kNotAdmitted), std::memory_order_relaxed);
  return false;
}

void BlockCache::offer(BlockSlot& slot, const DecodedBlock& block, std::uint64_t number) {
  const std::size_t words = 1 + block.words.size();
  assert(words <= size_);
  const std::unique_lock lock(adding_, std::try_to_lock);
  if (!lock.owns_lock() || !admits(slot)) return;
  std::uint64_t place = head_.load(std::memory_order_relaxed);
  if ((place & (lap_ - 1)) + words > size_) place = (place | (lap_ - 1)) + 1;
  // A reader that sees any of the new words then sees this head too, because they are stored with release.
  head_.store(place + words, std::memory_order_relaxed);
  std::uint64_t* target = ring_ + (place & (lap_ - 1));
  std::atomic_ref(*target++).store(number, std::memory_order_release);
  for (const std::uint64_t word : block.words) std::atomic_ref(*target++).store(word, std::memory_order_release);
  slot.state_.store(state_of(place, block.shape), std::memory_order_release);
}

std::size_t BlockCache::used_bytes() const {
  return std::min(head_.load(std::memory_order_relaxed) - (2 * lap_), size_) * kWordBytes;
}

}  // namespace antibase::probe
