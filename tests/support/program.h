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
  int status = 0;  // or 128 and the signal that ended it, as a shell has it
  std::string output;
  std::string errors;
};

class Process {
 public:
  // It has our environment, with the sanitizers' options, but ANTIBASE_DIR is `tables`.
  // With `most_file_bytes`, writing a longer file fails as on a full disk. A `terminal` takes all three streams.
  Process(const Folder& tables, const std::vector<std::string>& arguments, std::string_view input = {},
          std::optional<int> most_file_bytes = {}, const system::File& terminal = {});
  ~Process();
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;

  void send(int signal) const;
  Finished wait();

  // Returns once it has written this to its standard error.
  void await_message(std::string_view part) const;

 private:
  Folder streams_;
  pid_t id_ = 0;
};

class OnTerminal {
 public:
  OnTerminal(const Folder& tables, const std::vector<std::string>& arguments);

  void type(std::string_view keys) const { keyboard_.write(keys); }

  // Returns what it has shown since the last such text, up to this one. Throws if it ends first.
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
