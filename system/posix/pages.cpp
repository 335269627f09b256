#include "system/pages.h"

#include <sys/mman.h>

#include <memory>
#include <new>

namespace antibase::system {

Pages::Pages(std::size_t bytes, [[maybe_unused]] std::size_t small_bytes) {
  const std::size_t slack = bytes >= kHugePageBytes ? kHugePageBytes : 0;
  std::size_t space = bytes + slack;
  start_ = space < bytes ? MAP_FAILED : mmap(nullptr, space, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
  if (start_ == MAP_FAILED) throw std::bad_alloc();
  mapped_ = {static_cast<std::byte*>(start_), space};
  if (slack == 0) return;
  std::align(kHugePageBytes, bytes, start_, space);
#ifdef MADV_HUGEPAGE
  if (bytes > small_bytes) madvise(static_cast<std::byte*>(start_) + small_bytes, bytes - small_bytes, MADV_HUGEPAGE);
#endif
}

Pages::~Pages() {
  if (!mapped_.empty()) munmap(mapped_.data(), mapped_.size());
}

}  // namespace antibase::system
