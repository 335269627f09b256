#include "system/child_process.h"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <thread>

namespace antibase {
namespace {

using std::chrono::milliseconds;

// A longer line is cut into several.
constexpr std::size_t kLongestOutputLine = std::size_t{1} << 16;

// Sockets, because writing to one whose reader has gone need not raise a signal.
std::pair<FileDescriptor, FileDescriptor> connected_pair() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw ProcessEnded("it cannot be started: " + last_system_error());
  }
  return {FileDescriptor(ends[0]), FileDescriptor(ends[1])};
}

}  // namespace

ChildProcess::ChildProcess(const std::vector<std::string>& command, const std::filesystem::path& folder,
                           const std::atomic<bool>* cancel)
    : cancel_(cancel) {
  FileDescriptor its_input;
  FileDescriptor its_output;
  std::tie(input_, its_input) = connected_pair();
  std::tie(output_, its_output) = connected_pair();

  std::vector<std::string> words = command;
  // A path is from our folder, and not from the one that the program runs in.
  if (words[0].find('/') != std::string::npos) words[0] = std::filesystem::absolute(words[0]);
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, its_input.number(), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, its_output.number(), STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  // In a group of its own, it gets no Ctrl-C that was meant for us.
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  const int error = posix_spawnp(&id_, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw ProcessEnded("it cannot be started: " + std::generic_category().message(error));
}

ChildProcess::~ChildProcess() {
  input_ = FileDescriptor();
  // Until it is waited for, its number cannot pass to another process.
  const auto has_ended = [this] {
    siginfo_t state{};
    return waitid(P_PID, id_, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0;
  };
  for (const Deadline deadline = deadline_in(milliseconds(500)); !has_ended() && deadline_in({}) < deadline;) {
    std::this_thread::sleep_for(milliseconds(2));
  }
  kill(-id_, SIGKILL);
  kill(id_, SIGKILL);
  waitpid(id_, nullptr, 0);
}

bool ChildProcess::wait_for(const FileDescriptor& file, short event, Deadline deadline) const {
  constexpr milliseconds kBetweenLooksAtFlag{100};
  while (true) {
    if (cancel_ != nullptr && *cancel_) throw Cancelled();
    const auto left = std::chrono::ceil<milliseconds>(deadline - deadline_in({}));
    if (left.count() <= 0) return false;
    pollfd wish{file.number(), event, 0};
    if (poll(&wish, 1, static_cast<int>(std::min(left, kBetweenLooksAtFlag).count())) > 0) return true;
  }
}

bool ChildProcess::write_line(std::string_view line, Deadline deadline) {
  const std::string whole = std::string(line) + '\n';
  for (std::string_view rest = whole; !rest.empty();) {
    if (!wait_for(input_, POLLOUT, deadline)) return false;
    const ssize_t sent = send(input_.number(), rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0 && errno != EAGAIN && errno != EINTR) throw ProcessEnded("it has ended");
    rest.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  return true;
}

std::optional<std::string> ChildProcess::read_line(Deadline deadline) {
  while (true) {
    const std::size_t end = std::min(unread_.find('\n'), kLongestOutputLine);
    if (end < unread_.size()) {
      std::string line = unread_.substr(0, end);
      unread_.erase(0, end + 1);
      if (line.ends_with('\r')) line.pop_back();
      return line;
    }
    if (!wait_for(output_, POLLIN, deadline)) return std::nullopt;
    std::array<char, 4096> bytes{};
    const ssize_t size = read(output_.number(), bytes.data(), bytes.size());
    if (size == 0 || (size < 0 && errno != EINTR)) throw ProcessEnded("it has ended");
    unread_.append(bytes.data(), std::max<ssize_t>(size, 0));
  }
}

}  // namespace antibase
