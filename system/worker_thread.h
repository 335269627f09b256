// A thread that does jobs one at a time, in the order in which any threads gave them.
#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>

#include "system/thread.h"

namespace antibase {

class WorkerThread {
 public:
  WorkerThread() = default;

  // Does the jobs that are left.
  ~WorkerThread() { post({}); }
  WorkerThread(const WorkerThread&) = delete;
  WorkerThread& operator=(const WorkerThread&) = delete;

  // The job must not throw. An empty one ends the thread.
  void post(std::function<void()> job) {
    const std::scoped_lock lock(mutex_);
    jobs_.push_back(std::move(job));
    posted_.notify_one();
  }

  // Returns what the job returns, and throws what it throws.
  template <class Job>
  auto post_and_wait(const Job& job) {
    const auto task = std::make_shared<std::packaged_task<decltype(job())()>>(job);
    auto result = task->get_future();
    post([task] { (*task)(); });
    return result.get();
  }

 private:
  void serve() {
    while (true) {
      std::unique_lock lock(mutex_);
      posted_.wait(lock, [this] { return !jobs_.empty(); });
      const std::function<void()> job = std::move(jobs_.front());
      jobs_.pop_front();
      lock.unlock();
      if (!job) return;
      job();
    }
  }

  std::mutex mutex_;
  std::condition_variable posted_;
  std::deque<std::function<void()>> jobs_;
  Thread thread_{[this] { serve(); }};
};

}  // namespace antibase
