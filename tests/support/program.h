// Runs the antibase program as a user would.
#pragma once

#include <sys/types.h>

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "system/file.h"
#include "tests/support/folder.h"

namespace antibase {

struct Finished {
  int status = 0;  // the exit status, or 128 plus the signal that ended it, as in a shell
  std::string output;
  std::string errors;
};

class Process {
 public:
  // Starts the program with the test's environment, including the sanitizers' options, but with ANTIBASE_DIR set to
  // `tables`. With `most_file_bytes`, writing a longer file fails as on a full disk. If `terminal` is open, it replaces
  // all three standard streams. The destructor kills the program unless wait() has been called.
  Process(const Folder& tables, const std::vector<std::string>& arguments, std::string_view input = {},
          std::optional<int> most_file_bytes = {}, const system::File& terminal = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  void send(int signal) const;
  Finished wait();

  // Waits until the program has written `part` to standard error. Throws if the program ends first.
  void await_message(std::string_view part) const;

 private:
  Folder streams_;
  pid_t id_ = 0;
};

class OnTerminal {
 public:
  OnTerminal(const Folder& tables, const std::vector<std::string>& arguments);

  void type(std::string_view keys) const { keyboard_.write(keys); }

  // Waits until the program shows `text`, and returns its output since the previous call, up to and including that
  // text. Throws if the program ends first.
  std::string await(std::string_view text);

 private:
  system::File keyboard_;
  Process process_;
  std::string shown_;
};

inline Finished run_program(const Folder& tables, const std::vector<std::string>& arguments,
                            std::string_view input = {}) {
  return Process(tables, arguments, input).wait();
}

}  // namespace antibase
