// Another program, spoken to a line at a time. No call waits past its deadline.
#pragma once

#include <sys/types.h>

#include <atomic>
#include <chrono>
#include <filesystem>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "system/file.h"

namespace antibase {

using Deadline = std::chrono::steady_clock::time_point;

inline Deadline deadline_in(std::chrono::milliseconds time) { return std::chrono::steady_clock::now() + time; }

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
  bool write_line(std::string_view line, Deadline deadline);
  std::optional<std::string> read_line(Deadline deadline);

 private:
  bool wait_for(const FileDescriptor& file, short event, Deadline deadline) const;

  const std::atomic<bool>* cancel_;
  pid_t id_ = 0;
  FileDescriptor input_;
  FileDescriptor output_;
  std::string unread_;
};

}  // namespace antibase
