#include "generator/slab_memory.h"

#include <sys/mman.h>

#include <memory>
#include <string>

namespace antibase {
namespace {

constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;
constexpr std::size_t kRegionBytes = 32 * kHugePageBytes;
constexpr std::size_t kMappedBytes = kRegionBytes + kHugePageBytes;  // leaves room to align the region

std::string in_mebibytes(std::uint64_t bytes) { return std::to_string(bytes >> 20) + " MiB"; }

}  // namespace

MemoryPool::~MemoryPool() {
  for (void* const region : regions_) munmap(region, kMappedBytes);
}

std::byte* MemoryPool::take() {
  const std::lock_guard lock(mutex_);
  if (!returned_.empty()) {
    std::byte* const piece = returned_.back();
    returned_.pop_back();
    return piece;
  }
  if (peak_bytes_ + kPieceBytes > limit_bytes_) {
    throw OutOfMemory("its sets outgrew the " + in_mebibytes(limit_bytes_) + " that the memory limit leaves for them");
  }
  if (fresh_ == fresh_end_) map_region();
  peak_bytes_ += kPieceBytes;
  fresh_ += kPieceBytes;
  return fresh_ - kPieceBytes;
}

void MemoryPool::give_back(const std::vector<std::byte*>& pieces) {
  const std::lock_guard lock(mutex_);
  // Reversed, so that they are taken again in rising order, which the hardware prefetches.
  returned_.insert(returned_.end(), pieces.rbegin(), pieces.rend());
}

std::uint64_t MemoryPool::peak_bytes() const {
  const std::lock_guard lock(mutex_);
  return peak_bytes_;
}

void MemoryPool::map_region() {
  // With room for every piece, give_back cannot fail in a destructor.
  const std::size_t pieces = (regions_.size() + 1) * (kRegionBytes / kPieceBytes);
  if (returned_.capacity() < pieces) returned_.reserve(2 * pieces);
  void* start = mmap(nullptr, kMappedBytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (start == MAP_FAILED) throw OutOfMemory("the system gave no more memory after " + in_mebibytes(peak_bytes_));
  regions_.push_back(start);
  std::size_t space = kMappedBytes;
  fresh_ = static_cast<std::byte*>(std::align(kHugePageBytes, kRegionBytes, start, space));
  fresh_end_ = fresh_ + kRegionBytes;
#ifdef MADV_HUGEPAGE
  madvise(fresh_, kRegionBytes, MADV_HUGEPAGE);
#endif
}

}  // namespace antibase
