// A thread for building tables while a program goes on with other things. Thread-safe.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>

namespace antibase {

class BackgroundWork {
 public:
  // It must not throw, and should end soon after its token asks.
  using Task = std::function<void(const std::stop_token&)>;

  BackgroundWork() = default;

  // Stops the task, and waits for it.
  ~BackgroundWork();
  BackgroundWork(const BackgroundWork&) = delete;
  BackgroundWork& operator=(const BackgroundWork&) = delete;

  // Stops the task under way, and runs this one, which may be empty, once that has ended. It does not wait.
  void replace(Task task);

 private:
  void serve();

  std::mutex mutex_;
  std::condition_variable changed_;
  Task next_;
  std::stop_source current_;
  bool closing_ = false;
  std::thread thread_;
};

}  // namespace antibase
