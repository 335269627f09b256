#include "system/thread_pool.h"

#include <algorithm>
#include <system_error>
#include <utility>

namespace antibase::system {
namespace {

thread_local const ThreadPool* own_pool = nullptr;
thread_local int number_in_pool = 0;

}  // namespace

void ThreadPool::post(std::function<void()> job) {
  std::unique_lock lock(mutex_);
  if (is_finishing_) return;
  try {
    if (threads_.size() < std::min(unfinished_jobs_ + 1, most_threads_)) add_thread();
  } catch (const std::system_error&) {
    if (threads_.empty()) {
      lock.unlock();
      job();
      return;
    }
  }
  queue_.push_back(std::move(job));
  ++unfinished_jobs_;
  job_posted_.notify_one();
}

void ThreadPool::wait_for_room() {
  std::unique_lock lock(mutex_);
  job_ended_.wait(lock, [this] { return unfinished_jobs_ < most_threads_; });
}

void ThreadPool::finish() {
  {
    const std::scoped_lock lock(mutex_);
    is_finishing_ = true;
    job_posted_.notify_all();
  }
  threads_.clear();
}

int ThreadPool::thread() const { return own_pool == this ? number_in_pool : 0; }

void ThreadPool::add_thread() {
  threads_.emplace_back([this, number = static_cast<int>(threads_.size())] {
    own_pool = this;
    number_in_pool = number;
    run_jobs();
  });
}

void ThreadPool::run_jobs() {
  std::unique_lock lock(mutex_);
  while (true) {
    job_posted_.wait(lock, [this] { return is_finishing_ || !queue_.empty(); });
    if (queue_.empty()) return;
    std::function<void()> job = std::move(queue_.front());
    queue_.pop_front();
    lock.unlock();
    // What the job has captured is destroyed outside the lock too.
    std::exchange(job, {})();
    lock.lock();
    --unfinished_jobs_;
    job_ended_.notify_all();
  }
}

}  // namespace antibase::system
