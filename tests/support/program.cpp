#include "tests/support/program.h"

#include <fcntl.h>
#include <gtest/gtest.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

#include "system/posix/calls.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it

namespace antibase {
namespace {

system::File far_end_of(const system::File& keyboard) {
  system::checked_call([&] { return grantpt(system::descriptor(keyboard)) | unlockpt(system::descriptor(keyboard)); });
  // NOLINTNEXTLINE(concurrency-mt-unsafe): one thread opens terminals
  const char* const name = ptsname(system::descriptor(keyboard));
  return system::File(system::checked_call([&] { return open(name, O_RDWR | O_NOCTTY | O_CLOEXEC); }));
}

}  // namespace

OnTerminal::OnTerminal(const Folder& tables, const std::vector<std::string>& arguments)
    : keyboard_(system::checked_call([] { return posix_openpt(O_RDWR | O_NOCTTY); })),
      process_(tables, arguments, "", {}, far_end_of(keyboard_)) {}

std::string OnTerminal::await(std::string_view text) {
  while (shown_.find(text) == std::string::npos) {
    std::array<char, 4096> bytes{};
    const ssize_t size = read(system::descriptor(keyboard_), bytes.data(), bytes.size());
    if (size <= 0) throw std::runtime_error("it ended with: " + shown_);
    shown_.append(bytes.data(), size);
  }
  const std::string before = shown_.substr(0, shown_.find(text) + text.size());
  shown_.erase(0, before.size());
  return before;
}

Process::Process(const Folder& tables, const std::vector<std::string>& arguments, std::string_view input,
                 std::optional<int> most_file_bytes, const system::File& terminal) {
  write_file(streams_.path() / "0", input);
  std::vector<std::string> words{ANTIBASE_PROGRAM};
  words.insert(words.end(), arguments.begin(), arguments.end());
  std::vector<char*> pointers;
  pointers.reserve(words.size() + 1);
  for (std::string& word : words) pointers.push_back(word.data());
  pointers.push_back(nullptr);
  std::string folder_setting = "ANTIBASE_DIR=" + tables.path().string();
  std::vector<char*> environment{folder_setting.data()};
  for (char* const* variable = environ; *variable != nullptr; ++variable) {
    if (!std::string_view(*variable).starts_with("ANTIBASE_DIR=")) environment.push_back(*variable);
  }
  environment.push_back(nullptr);
  std::array<system::File, 3> streams;
  for (int number = 0; number < 3; ++number) {
    streams[number] =
        system::File(open((streams_.path() / std::to_string(number)).c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  }

  id_ = fork();  // NOLINT(cppcoreguidelines-prefer-member-initializer): all must be ready first
  if (id_ < 0) throw std::runtime_error("cannot start a process");
  if (id_ != 0) return;
  for (int number = 0; number < 3; ++number)
    dup2(system::descriptor(terminal.is_open() ? terminal : streams[number]), number);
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

void Process::await_message(std::string_view part) const {
  while (read_file(streams_.path() / "2").find(part) == std::string::npos) {
    siginfo_t state{};
    if (waitid(P_PID, id_, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0) {
      throw std::runtime_error("it ended with: " + read_file(streams_.path() / "2"));
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
}

Finished Process::wait() {
  int status = 0;
  waitpid(std::exchange(id_, 0), &status, 0);
  Finished finished{WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status), read_file(streams_.path() / "1"),
                    read_file(streams_.path() / "2")};
  // Look for a sanitizer's report, because its exit status may happen to be the one that the test expects.
  EXPECT_EQ(finished.errors.find("SUMMARY: "), std::string::npos) << finished.errors;
  return finished;
}

}  // namespace antibase
