// The program's only way to start a thread. Most code uses what is built on it: a Team (system/team.h) to split
// computation among the cores, or a ThreadPool (system/thread_pool.h) for jobs that may block.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

namespace antibase::system {

// A thread that is joined when it is destroyed or assigned to.
class Thread {
 public:
  // Enough for a deep search. std::thread cannot be given a size, and on macOS has only 512 KiB.
  static constexpr std::size_t kStackBytes = std::size_t{8} << 20;

  Thread() = default;

  // The work must not throw. Throws std::system_error if the system has no thread to give.
  explicit Thread(std::function<void()> work);

 private:
  struct Running;
  struct Join {
    void operator()(Running* running) const;
  };

  std::unique_ptr<Running, Join> running_;
};

// Starts work(number) on a new thread for each number from `first` up to `end`. If the system has too few threads to
// give, the last numbers get none. The work must not throw.
std::vector<Thread> start_threads(int first, int end, const std::function<void(int)>& work);

// Gives the calling thread the lowest priority. It does nothing on a system that cannot do that for one thread.
void lower_thread_priority();

}  // namespace antibase::system
