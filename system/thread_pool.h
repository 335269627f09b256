// A queue of jobs, and the threads that run them. Thread-safe.
//
// This is for jobs that arrive one by one and may block: a protocol's commands, a server's connections, a wait for the
// disk. Computation that is to be split among the cores belongs on a Team (system/team.h).
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <vector>

#include "system/thread.h"

namespace antibase::system {

class ThreadPool {
 public:
  // A thread is started only when a job finds none free. It then stays until `finish`.
  explicit ThreadPool(int most_threads) : most_threads_(most_threads) {}
  ~ThreadPool() { finish(); }
  ThreadPool(const ThreadPool&) = delete;
  ThreadPool& operator=(const ThreadPool&) = delete;

  // Jobs start in the order in which they were posted, and must not throw. If the system refuses the pool even one
  // thread, the caller runs the job before this returns.
  void post(std::function<void()> job);

  // Returns what the job returns, and throws what it throws. A job of this pool must not call it.
  template <class Job>
  auto post_and_wait(const Job& job) {
    const auto task = std::make_shared<std::packaged_task<decltype(job())()>>(job);
    auto result = task->get_future();
    post([task] { (*task)(); });
    return result.get();
  }

  // Waits until the pool has fewer unfinished jobs than it may have threads.
  void wait_for_room();

  // Waits for the jobs that have been posted, and ends the threads. Any job that is posted from now on is dropped.
  // Only the pool's owner may call it.
  void finish();

  // The calling thread's number in this pool, counted from 0. It is also 0 for a thread that is not the pool's.
  int thread() const;

 protected:
  // The caller must hold the mutex, or be a constructor. Throws std::system_error.
  void add_thread();

 private:
  void run_jobs();

  const std::size_t most_threads_;
  std::mutex mutex_;
  std::condition_variable job_posted_;
  std::condition_variable job_ended_;
  std::deque<std::function<void()>> queue_;
  std::size_t unfinished_jobs_ = 0;  // those in the queue, and those that are running
  bool is_finishing_ = false;
  std::vector<Thread> threads_;
};

// A pool of exactly one thread. Its jobs never overlap, so what only they touch needs no lock.
class WorkerThread : public ThreadPool {
 public:
  // Throws std::system_error if the thread cannot start.
  WorkerThread() : ThreadPool(1) { add_thread(); }
};

}  // namespace antibase::system
