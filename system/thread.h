// A thread that is joined when it goes out of scope, and has room for a deep search.
#pragma once

#include <cstddef>
#include <functional>
#include <memory>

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

// Has the calling thread run only when others leave a core idle, where the system can do that for one thread.
void lower_thread_priority();

}  // namespace antibase
