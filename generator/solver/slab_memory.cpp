#include "generator/solver/slab_memory.h"

#include <algorithm>
#include <new>
#include <string>

namespace antibase::generator {
namespace {

constexpr std::size_t kLargestRegionBytes = 128 * system::kHugePageBytes;

std::string in_mebibytes(std::uint64_t bytes) { return std::to_string(bytes >> 20) + " MiB"; }

}  // namespace

void MemoryPool::take(std::size_t wanted, std::vector<std::byte*>& chunks) {
  const std::scoped_lock lock(mutex_);
  if (!returned_.empty()) {
    for (; wanted > 0 && !returned_.empty(); --wanted, returned_.pop_back()) chunks.push_back(returned_.back());
    return;
  }
  if (peak_bytes_ + kChunkBytes > limit_bytes_) {
    throw OutOfMemory("its sets outgrew the " + in_mebibytes(limit_bytes_) + " that the memory limit leaves for them");
  }
  if (fresh_ == fresh_end_) map_region();
  for (; wanted > 0 && fresh_ != fresh_end_ && peak_bytes_ + kChunkBytes <= limit_bytes_; --wanted) {
    chunks.push_back(fresh_);
    fresh_ += kChunkBytes;
    peak_bytes_ += kChunkBytes;
  }
}

void MemoryPool::give_back(const std::vector<std::byte*>& chunks) {
  const std::scoped_lock lock(mutex_);
  // Reversed, so that they are taken again in rising order, which the hardware prefetches.
  returned_.insert(returned_.end(), chunks.rbegin(), chunks.rend());
}

void MemoryPool::map_region() try {
  // Regions grow with the pool, so that a small job fits under a small limit on address space.
  const std::size_t bytes = std::min<std::size_t>(
      ((peak_bytes_ / 8 / system::kHugePageBytes) + 4) * system::kHugePageBytes, kLargestRegionBytes);
  // The list gets room for every chunk now, so that give_back cannot throw when a destructor calls it.
  const std::size_t chunks = (peak_bytes_ + bytes) / kChunkBytes;
  if (returned_.capacity() < chunks) returned_.reserve(2 * chunks);
  fresh_ = static_cast<std::byte*>(regions_.emplace_back(bytes).start());
  fresh_end_ = fresh_ + bytes;
} catch (const std::bad_alloc&) {
  throw OutOfMemory("the system gave no more memory after " + in_mebibytes(peak_bytes_));
}

}  // namespace antibase::generator
