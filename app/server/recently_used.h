// Holds the few games, reviews or files that were used most recently, and finds them by their `id()`. Thread-safe.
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
  explicit RecentlyUsed(std::size_t most = 16) : most_(most) {}

  // If there is none with this id, it adds the one that `make` returns. If there are then too many, it drops the one
  // that was used least recently.
  template <class Make>
  std::shared_ptr<Kept> find_or_add(std::string_view id, const Make& make) {
    // Declared before the locks, so that its destructor, which may be slow, runs after they are released.
    std::shared_ptr<Kept> ended;
    const std::scoped_lock adding(adding_mutex_);
    if (std::shared_ptr<Kept> found = find(id)) return found;
    std::shared_ptr<Kept> made = make();
    const std::scoped_lock lock(mutex_);
    all_.push_back(made);
    if (all_.size() > most_) {
      ended = std::move(all_.front());
      all_.pop_front();
    }
    return made;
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
  const std::size_t most_;

  // Held while one is made, so that two requests do not both make it.
  std::mutex adding_mutex_;

  std::mutex mutex_;
  std::deque<std::shared_ptr<Kept>> all_;  // the last used comes last
};

}  // namespace antibase::app
