#include "system/pages.h"

#include <memory>
#include <new>

#include "system/windows/calls.h"

namespace antibase::system {

// Large pages need a privilege that users seldom have.
Pages::Pages(std::size_t bytes, std::size_t /*small_bytes*/) {
  const std::size_t slack = bytes >= kHugePageBytes ? kHugePageBytes : 0;
  std::size_t space = bytes + slack;
  start_ = space < bytes ? nullptr : VirtualAlloc(nullptr, space, MEM_RESERVE | MEM_COMMIT, PAGE_READWRITE);
  if (start_ == nullptr) throw std::bad_alloc();
  mapped_ = {static_cast<std::byte*>(start_), space};
  if (slack != 0) std::align(kHugePageBytes, bytes, start_, space);
}

Pages::~Pages() {
  if (!mapped_.empty()) VirtualFree(mapped_.data(), 0, MEM_RELEASE);
}

}  // namespace antibase::system
