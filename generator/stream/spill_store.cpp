#include "generator/stream/spill_store.h"

#include <algorithm>
#include <bit>
#include <cstring>

namespace antibase::generator {
namespace {

constexpr std::size_t kChunkBytes = MemoryPool::kChunkBytes;
constexpr std::size_t kTransferBytes = std::size_t{1} << 20;
constexpr std::uint64_t kBorrowedAtOnce = std::uint64_t{4} << 20;

std::size_t chunks_for(std::size_t bytes) { return (bytes + kChunkBytes - 1) / kChunkBytes; }

// Extents come in few sizes, so that a freed one is soon reused. Above four chunks, each size is at most a quarter more
// than the one below it.
std::uint64_t extent_bytes_for(std::uint64_t bytes) {
  const std::uint64_t step = std::max<std::uint64_t>(std::bit_floor(bytes) / 4, kChunkBytes);
  return (bytes + step - 1) / step * step;
}

}  // namespace

void SpillStore::set_budget(std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  budget_bytes_ = bytes;
  spill_for(0);
}

void SpillStore::add_chunks(SpillBuffer& buffer, std::size_t chunks) {
  spill_for(chunks * kChunkBytes);
  const std::size_t wanted = buffer.chunks_.size() + chunks;
  if (buffer.chunks_.capacity() < wanted) buffer.chunks_.reserve(std::bit_ceil(wanted));
  for (std::size_t had = buffer.chunks_.size(); had < wanted; had = buffer.chunks_.size()) {
    pool_.take(wanted - had, buffer.chunks_);
    used_bytes_ += (buffer.chunks_.size() - had) * kChunkBytes;
  }
}

void SpillStore::spill_for(std::uint64_t bytes) {
  while (used_bytes_ + bytes > budget_bytes_ + borrowed_bytes_) {
    if (spare_.try_to_take(kBorrowedAtOnce)) {
      borrowed_bytes_ += kBorrowedAtOnce;
      continue;
    }
    if (large_lru_.empty() && small_lru_.empty()) return;
    SpillBuffer& oldest = *(large_lru_.empty() ? small_lru_ : large_lru_).front();
    if (!oldest.is_in_file_) write_out(oldest);
    release_chunks(oldest);
  }
}

void SpillStore::write_out(SpillBuffer& buffer) {
  transfer_.resize(kTransferBytes);
  if (!file_) file_.emplace(path_, disk_).unlink_temporary();
  const system::AtomicFile& file = *file_;
  if (buffer.extent_bytes_ < buffer.size_) {
    release_extent(buffer);
    buffer.extent_bytes_ = extent_bytes_for(buffer.size_);
    const auto reused = free_extents_.extract(buffer.extent_bytes_);
    buffer.extent_offset_ = reused ? reused.mapped() : std::exchange(file_bytes_, file_bytes_ + buffer.extent_bytes_);
  }
  for (std::size_t start = 0; start < buffer.size_; start += kTransferBytes) {
    const std::size_t size = std::min(kTransferBytes, buffer.size_ - start);
    for (std::size_t done = 0; done < size; done += kChunkBytes)
      std::memcpy(&transfer_[done], buffer.chunks_[(start + done) / kChunkBytes], std::min(kChunkBytes, size - done));
    file.write_at(buffer.extent_offset_ + start, std::span(transfer_).first(size));
  }
  buffer.is_in_file_ = true;
}

void SpillStore::read_back(SpillBuffer& buffer) try {
  add_chunks(buffer, chunks_for(buffer.size_));
  for (std::size_t start = 0; start < buffer.size_; start += kTransferBytes) {
    const std::size_t size = std::min(kTransferBytes, buffer.size_ - start);
    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): the buffer has been written to it
    file_->read_back(buffer.extent_offset_ + start, std::span(transfer_).first(size));
    for (std::size_t done = 0; done < size; done += kChunkBytes)
      std::memcpy(buffer.chunks_[(start + done) / kChunkBytes], &transfer_[done], std::min(kChunkBytes, size - done));
  }
} catch (...) {
  release_chunks(buffer);
  throw;
}

void SpillStore::remove_from_lru(SpillBuffer& buffer) {
  if (buffer.own_node_.empty())
    buffer.own_node_.splice(buffer.own_node_.end(), buffer.is_small() ? small_lru_ : large_lru_, buffer.node_);
}

void SpillStore::release_chunks(SpillBuffer& buffer) {
  remove_from_lru(buffer);
  used_bytes_ -= buffer.chunks_.size() * kChunkBytes;
  pool_.give_back(buffer.chunks_);
  buffer.chunks_.clear();
}

void SpillStore::release_extent(SpillBuffer& buffer) {
  if (buffer.extent_bytes_ > 0) free_extents_.emplace(std::exchange(buffer.extent_bytes_, 0), buffer.extent_offset_);
}

SpillBuffer::~SpillBuffer() {
  const std::scoped_lock lock(store_.mutex_);
  store_.release_chunks(*this);
  store_.release_extent(*this);
}

bool SpillBuffer::is_in_memory() const {
  const std::scoped_lock lock(store_.mutex_);
  return size_ == 0 || !chunks_.empty();
}

Pin::Pin(SpillBuffer& buffer) : buffer_(buffer) {
  SpillStore& store = buffer.store_;
  const std::scoped_lock lock(store.mutex_);
  store.remove_from_lru(buffer);
  if (buffer.pins_ == 0 && buffer.chunks_.empty() && buffer.size_ > 0) store.read_back(buffer);
  ++buffer.pins_;
}

Pin::~Pin() {
  SpillStore& store = buffer_.store_;
  const std::scoped_lock lock(store.mutex_);
  if (--buffer_.pins_ > 0) return;
  if (buffer_.size_ == 0) {
    store.release_chunks(buffer_);
    return;
  }
  std::list<SpillBuffer*>& unpinned = buffer_.is_small() ? store.small_lru_ : store.large_lru_;
  unpinned.splice(unpinned.end(), buffer_.own_node_);
}

void Pin::append(std::span<const std::byte> bytes) {
  for (std::size_t offset = grow(bytes.size()); !bytes.empty();) {
    const std::size_t size = std::min(bytes.size(), kChunkBytes - (offset % kChunkBytes));
    std::memcpy(at<std::byte>(offset), bytes.data(), size);
    offset += size;
    bytes = bytes.subspan(size);
  }
}

void Pin::read(std::size_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const std::size_t size = std::min(bytes.size(), kChunkBytes - (offset % kChunkBytes));
    std::memcpy(bytes.data(), at<std::byte>(offset), size);
    offset += size;
    bytes = bytes.subspan(size);
  }
}

void Pin::add_chunks_for(std::size_t bytes) {
  const std::scoped_lock lock(buffer_.store_.mutex_);
  buffer_.store_.add_chunks(buffer_, chunks_for(bytes) - buffer_.chunks_.size());
}

}  // namespace antibase::generator
