#include "tests/support/program.h"

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>

namespace antibase {

Process::Process(const Folder& tables, const std::vector<std::string>& arguments, std::string_view input,
                 std::optional<int> most_file_bytes) {
  write_file(streams_.path() / "0", input);
  std::vector<std::string> words{ANTIBASE_PROGRAM};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  std::string folder_setting = "ANTIBASE_DIR=" + tables.path().string();
  const std::array<char*, 2> environment{folder_setting.data(), nullptr};
  std::array<FileDescriptor, 3> streams;
  for (int number = 0; number < 3; ++number) {
    streams[number] =
        FileDescriptor(open((streams_.path() / std::to_string(number)).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  }

  id_ = fork();  // NOLINT(cppcoreguidelines-prefer-member-initializer): all must be ready first
  if (id_ < 0) throw std::runtime_error("cannot start a process");
  if (id_ != 0) return;
  for (int number = 0; number < 3; ++number) dup2(streams[number].number(), number);
  static_cast<void>(std::signal(SIGINT, SIG_DFL));
  if (most_file_bytes) {
    const rlimit limit{static_cast<rlim_t>(*most_file_bytes), static_cast<rlim_t>(*most_file_bytes)};
    setrlimit(RLIMIT_FSIZE, &limit);
  }
  execve(ANTIBASE_PROGRAM, pointers.data(), environment.data());
  _exit(127);
}

Process::~Process() {
  if (id_ == 0) return;
  send(SIGKILL);
  waitpid(id_, nullptr, 0);
}

void Process::send(int signal) const {
  if (id_ > 0) kill(id_, signal);
}

Finished Process::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  return {WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(streams_.path() / "1"),
          read_file(streams_.path() / "2")};
}

}  // namespace antibase
