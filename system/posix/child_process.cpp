#include "system/child_process.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <thread>

#include "system/posix/calls.h"
#include "system/socket.h"

extern char** environ;  // NOLINT(readability-redundant-declaration): only glibc declares it

namespace antibase::system {
namespace {

ProcessEnded failure_to_start(int error) {
  return ProcessEnded{"it cannot be started: " + std::generic_category().message(error)};
}

// These are sockets and not pipes, because a write to a closed socket can be told not to raise SIGPIPE.
std::pair<File, File> connected_pair() {
  std::array<int, 2> ends{};
#ifdef SOCK_CLOEXEC
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw failure_to_start(errno);
#else
  if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data()) != 0) throw failure_to_start(errno);
  for (const int end : ends) fcntl(end, F_SETFD, FD_CLOEXEC);
#endif
  return {File(ends[0]), File(ends[1])};
}

std::size_t unless_ended(std::optional<std::size_t> moved) {
  if (moved == 0U) throw ProcessEnded("it has ended");
  return moved.value_or(0);
}

}  // namespace

ChildProcess::ChildProcess(const std::vector<std::string>& command, const std::filesystem::path& folder,
                           const std::atomic<bool>* cancel)
    : cancel_(cancel) {
  File its_input;
  File its_output;
  std::tie(input_, its_input) = connected_pair();
  std::tie(output_, its_output) = connected_pair();
  fcntl(descriptor(input_), F_SETFL, O_NONBLOCK);

  std::vector<std::string> words = command;
  // A relative path starts from our working folder, and not from the one that the program runs in.
  if (words[0].find('/') != std::string::npos) words[0] = std::filesystem::absolute(words[0]);
  std::vector<char*> arguments(words.size() + 1);
  std::ranges::transform(words, arguments.begin(), [](std::string& word) { return word.data(); });

  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, descriptor(its_input), STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, descriptor(its_output), STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  if (!folder.empty()) posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
  // In a group of its own, it gets no Ctrl-C that was meant for us.
  short flags = POSIX_SPAWN_SETPGROUP;  // NOLINT(misc-const-correctness): not on macOS
#ifdef POSIX_SPAWN_CLOEXEC_DEFAULT
  // Without SOCK_CLOEXEC, another thread's new sockets could be inherited.
  flags |= POSIX_SPAWN_CLOEXEC_DEFAULT;
#endif
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes, flags);
  pid_t id = 0;
  const int error = posix_spawnp(&id, arguments[0], &actions, &attributes, arguments.data(), environ);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw failure_to_start(error);
  id_ = id;
}

ChildProcess::~ChildProcess() {
  input_ = File();
  const auto id = static_cast<pid_t>(id_);
  // WNOWAIT leaves the child unreaped, so its id cannot pass to another process before its group is killed.
  const auto has_ended = [id] {
    siginfo_t state{};
    return waitid(P_PID, id, &state, WEXITED | WNOHANG | WNOWAIT) != 0 || state.si_pid != 0;
  };
  for (const Deadline deadline = deadline_in(kTimeToEnd); !has_ended() && SteadyClock::now() < deadline;) {
    std::this_thread::sleep_for(Milliseconds(2));
  }
  kill(-id, SIGKILL);
  kill(id, SIGKILL);
  waitpid(id, nullptr, 0);
}

std::size_t ChildProcess::send_some(std::string_view bytes, Milliseconds wait) const {
  return unless_ended(system::send_some(input_, bytes, wait));
}

std::size_t ChildProcess::receive_some(std::span<char> bytes, Milliseconds wait) const {
  return unless_ended(system::receive_some(output_, bytes, wait));
}

}  // namespace antibase::system
