// Runs another program, and exchanges lines of text with it. No call waits past its deadline. For one thread.
#pragma once

#include <atomic>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "system/deadline.h"
#include "system/file.h"

namespace antibase::system {

// The program has ended, or could not be started.
class ProcessEnded : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Thrown by a call that would wait, once the `cancel` flag is set.
class Cancelled : public std::exception {};

class ChildProcess {
 public:
  // The program is looked for on the PATH, and runs in `folder` unless that is empty. Its standard error is discarded.
  // `cancel` may be null, and otherwise must outlive this object. Throws ProcessEnded.
  explicit ChildProcess(const std::vector<std::string>& command, const std::filesystem::path& folder = {},
                        const std::atomic<bool>* cancel = nullptr);

  // Closes its input, gives it a moment to end, and then kills it and whatever it started.
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  // Both throw ProcessEnded and Cancelled. At the deadline the first returns false, and the second nothing.
  [[nodiscard]] bool write_line(std::string_view line, Deadline deadline);
  std::optional<std::string> read_line(Deadline deadline);

 private:
  static constexpr Milliseconds kTimeToEnd{500};

  // How long to wait before `cancel` is checked again, or nothing once the deadline has passed.
  std::optional<Milliseconds> next_wait(Deadline deadline) const;

  // Each waits at most `wait`, and returns how many bytes it moved.
  std::size_t send_some(std::string_view bytes, Milliseconds wait) const;
  std::size_t receive_some(std::span<char> bytes, Milliseconds wait) const;

  const std::atomic<bool>* cancel_;
  std::intptr_t id_ = 0;  // of its process group, or on Windows the handle of its job
  File input_;
  File output_;
  std::string unread_;
};

}  // namespace antibase::system
