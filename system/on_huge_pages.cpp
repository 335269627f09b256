#include "system/on_huge_pages.h"

#include <memory>
#include <new>

#include "system/pages.h"

namespace antibase::system {
namespace {

// The Pages object that owns the mapping is stored at its start, before the caller's object.
constexpr std::size_t kOwnerBytes = 64;
static_assert(sizeof(Pages) <= kOwnerBytes);

}  // namespace

void* OnHugePages::operator new(std::size_t bytes) {
  Pages pages((kOwnerBytes + bytes + kHugePageBytes - 1) / kHugePageBytes * kHugePageBytes);
  auto* const start = static_cast<std::byte*>(pages.start());
  new (start) Pages(std::move(pages));
  return start + kOwnerBytes;
}

void OnHugePages::operator delete(void* object) {
  auto* const owner = std::launder(reinterpret_cast<Pages*>(static_cast<std::byte*>(object) - kOwnerBytes));
  const Pages pages = std::move(*owner);
  std::destroy_at(owner);
}

}  // namespace antibase::system
