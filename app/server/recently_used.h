// Holds the few games or reviews that were used most recently, and finds them by their `id()`. Thread-safe.
#pragma once

#include <algorithm>
#include <deque>
#include <memory>
#include <mutex>
#include <string_view>

namespace antibase::app {

template <class Kept>
class RecentlyUsed {
 public:
  // If there are then too many, this drops the one that was used least recently.
  void add(std::shared_ptr<Kept> kept) {
    // Declared before the lock, so that its destructor, which may be slow, runs after the lock is released.
    std::shared_ptr<Kept> ended;
    const std::scoped_lock lock(mutex_);
    all_.push_back(std::move(kept));
    if (all_.size() <= kMost) return;
    ended = std::move(all_.front());
    all_.pop_front();
  }

  // Returns null if there is none with this id. Otherwise that one becomes the most recently used.
  std::shared_ptr<Kept> find(std::string_view id) {
    const std::scoped_lock lock(mutex_);
    const auto found = std::ranges::find_if(all_, [id](const std::shared_ptr<Kept>& kept) { return kept->id() == id; });
    if (found == all_.end()) return nullptr;
    std::rotate(found, found + 1, all_.end());
    return all_.back();
  }

  void remove(const std::shared_ptr<Kept>& kept) {
    const std::scoped_lock lock(mutex_);
    std::erase(all_, kept);
  }

 private:
  static constexpr std::size_t kMost = 16;

  std::mutex mutex_;
  std::deque<std::shared_ptr<Kept>> all_;  // the last used comes last
};

}  // namespace antibase::app
