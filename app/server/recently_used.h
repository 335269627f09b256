// The few games that the server keeps, each by its `id()`. Thread-safe.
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
  // One too many ends the one that has waited longest.
  void add(std::shared_ptr<Kept> kept) {
    // Its end may take a while, so it outlives the lock.
    std::shared_ptr<Kept> ended;
    const std::scoped_lock lock(mutex_);
    all_.push_back(std::move(kept));
    if (all_.size() <= kMost) return;
    ended = std::move(all_.front());
    all_.pop_front();
  }

  // It may be null.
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
