// A thread that is joined when it goes out of scope, and has room for a deep search.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <vector>

namespace antibase {

class Thread {
 public:
  // std::thread cannot ask for this, and has a sixteenth of it on macOS.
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

// Calls work(0) on this thread, and the further numbers below `threads` as `start_threads` does. Waits for them all.
void run_on_threads(int threads, const std::function<void(int)>& work);

// Has the calling thread run only when others leave a core idle, where the system can do that for one thread.
void lower_thread_priority();

}  // namespace antibase
