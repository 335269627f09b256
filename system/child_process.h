// Another program, spoken to a line at a time. No call waits past its deadline.
#pragma once

#include <atomic>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "system/deadline.h"
#include "system/file.h"

namespace antibase {

class ProcessEnded : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// Thrown in place of waiting, once the flag that the process was given is set.
class Cancelled : public std::exception {};

class ChildProcess {
 public:
  // The program is looked for on the PATH, and runs in `folder` unless that is empty. Its errors go unread.
  // Throws ProcessEnded.
  explicit ChildProcess(const std::vector<std::string>& command, const std::filesystem::path& folder = {},
                        const std::atomic<bool>* cancel = nullptr);

  // Closes its input, gives it a moment to end, and then kills it and whatever it started.
  ~ChildProcess();
  ChildProcess(const ChildProcess&) = delete;
  ChildProcess& operator=(const ChildProcess&) = delete;

  // Both throw ProcessEnded. At the deadline they return false, or nothing.
  [[nodiscard]] bool write_line(std::string_view line, Deadline deadline);
  std::optional<std::string> read_line(Deadline deadline);

 private:
  static constexpr Milliseconds kTimeToEnd{500};

  // How long to wait before the next look at the flag, or nothing at the deadline.
  std::optional<Milliseconds> next_wait(Deadline deadline) const;

  // Each returns how many bytes passed in that time.
  std::size_t send_some(std::string_view bytes, Milliseconds wait) const;
  std::size_t receive_some(std::span<char> bytes, Milliseconds wait) const;

  const std::atomic<bool>* cancel_;
  std::intptr_t id_ = 0;  // of its process group, or on Windows the handle of its job
  File input_;
  File output_;
  std::string unread_;
};

}  // namespace antibase
