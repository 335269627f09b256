#include "system/background_work.h"

#include <utility>

namespace antibase {

BackgroundWork::~BackgroundWork() {
  {
    const std::scoped_lock lock(mutex_);
    closing_ = true;
    current_.request_stop();
  }
  changed_.notify_one();
  if (thread_.joinable()) thread_.join();
}

void BackgroundWork::replace(Task task) {
  const std::scoped_lock lock(mutex_);
  current_.request_stop();
  next_ = std::move(task);
  if (!thread_.joinable()) thread_ = std::thread(&BackgroundWork::serve, this);
  changed_.notify_one();
}

void BackgroundWork::serve() {
  while (true) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return closing_ || next_; });
    if (closing_) return;
    const Task task = std::exchange(next_, {});
    current_ = {};
    const std::stop_token token = current_.get_token();
    lock.unlock();
    task(token);
  }
}

}  // namespace antibase
