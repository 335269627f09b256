// Memory straight from the system. It starts as zeros, and a page costs nothing until it is used.
#pragma once

#include <cstddef>
#include <span>
#include <utility>

namespace antibase::system {

inline constexpr std::size_t kHugePageBytes = std::size_t{2} << 20;

class Pages {
 public:
  // Memory of a huge page or more starts on one's boundary. All but its first `small_bytes` is on huge pages, where
  // the system has them: those are faster to use, but the first touch clears a whole one. Throws std::bad_alloc.
  explicit Pages(std::size_t bytes, std::size_t small_bytes = 0);
  ~Pages();
  Pages(Pages&& other) noexcept : mapped_(std::exchange(other.mapped_, {})), start_(other.start_) {}
  Pages& operator=(Pages&& other) noexcept {
    std::swap(mapped_, other.mapped_);
    std::swap(start_, other.start_);
    return *this;
  }
  Pages(const Pages&) = delete;
  Pages& operator=(const Pages&) = delete;

  void* start() const { return start_; }

 private:
  std::span<std::byte> mapped_;
  void* start_;
};

}  // namespace antibase::system
