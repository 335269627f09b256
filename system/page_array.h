// An array of a fixed size that starts as zeros. A large one is mapped straight from the system, so each page is first
// touched by the thread that fills it, and all go back to the system when the array is destroyed.
#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <type_traits>
#include <vector>

#include "system/pages.h"

namespace antibase::system {

// An item's default value must be all zeros.
template <class Item>
class PageArray {
 public:
  static_assert(std::is_trivially_copyable_v<Item>);

  explicit PageArray(std::size_t size = 0) {
    if (size * sizeof(Item) < kLeastPagedBytes) {
      small_.resize(size);
      items_ = small_;
    } else {
      items_ = {static_cast<Item*>(pages_.emplace(size * sizeof(Item)).start()), size};
    }
  }

  Item& operator[](std::size_t place) { return items_[place]; }
  const Item& operator[](std::size_t place) const { return items_[place]; }
  std::span<Item> items() { return items_; }
  std::span<const Item> items() const { return items_; }
  std::size_t bytes() const { return items_.size_bytes(); }

 private:
  static constexpr std::size_t kLeastPagedBytes = std::size_t{128} << 10;

  std::vector<Item> small_;
  std::optional<Pages> pages_;
  std::span<Item> items_;
};

}  // namespace antibase::system
