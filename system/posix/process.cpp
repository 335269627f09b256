#include "system/process.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <thread>

#include "system/machine.h"

namespace antibase::system {

std::string environment_variable(const std::string& name) {
  const char* const value = std::getenv(name.c_str());  // NOLINT(concurrency-mt-unsafe): no program sets one
  return value != nullptr ? value : "";
}

std::filesystem::path user_data_folder() {
  if (std::filesystem::path data = environment_variable("XDG_DATA_HOME"); data.is_absolute()) return data;
  const std::filesystem::path home = environment_variable("HOME");
  return home.empty() ? home : home / ".local/share";
}

std::filesystem::path own_program() {
  std::error_code unknown;
#ifdef __APPLE__
  std::array<char, 4096> path{};
  std::uint32_t size = path.size();
  _NSGetExecutablePath(path.data(), &size);
  return std::filesystem::canonical(path.data(), unknown);
#else
  return std::filesystem::read_symlink("/proc/self/exe", unknown);
#endif
}

std::tm local_time() {
  const std::time_t now = std::time(nullptr);
  std::tm time{};
  localtime_r(&now, &time);
  return time;
}

std::string host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

std::uint32_t process_id() { return getpid(); }

bool process_exists(std::uint32_t id) {
  const auto number = static_cast<pid_t>(id);
  return number > 0 && (kill(number, 0) == 0 || errno == EPERM);
}

void survive_file_size_limit() { static_cast<void>(std::signal(SIGXFSZ, SIG_IGN)); }

void on_termination_signal(std::function<void()> clean_up) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  sigset_t signals;
  sigemptyset(&signals);
  for (const int signal : {SIGHUP, SIGINT, SIGTERM}) {
    struct sigaction action{};
    if (sigaction(signal, nullptr, &action) == 0 && action.sa_handler != SIG_IGN) sigaddset(&signals, signal);
  }
  pthread_sigmask(SIG_BLOCK, &signals, nullptr);
  std::thread([signals, clean_up = std::move(clean_up)] {
    int signal = 0;
    if (sigwait(&signals, &signal) != 0) return;
    clean_up();
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    static_cast<void>(std::raise(signal));
  }).detach();
}

void allow_most_open_files() {
  rlimit limit{};
  if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
  // macOS refuses a limit of infinity.
  constexpr rlim_t kEnough = 1 << 14;
  limit.rlim_cur = std::max(limit.rlim_cur, std::min(limit.rlim_max, kEnough));
  setrlimit(RLIMIT_NOFILE, &limit);
}

int process_cores() {
#ifdef __linux__
  // One set has room for only 1,024 cores.
  std::array<cpu_set_t, 16> allowed{};
  if (sched_getaffinity(0, sizeof(allowed), allowed.data()) == 0) return CPU_COUNT_S(sizeof(allowed), allowed.data());
#endif
  return static_cast<int>(sysconf(_SC_NPROCESSORS_ONLN));
}

std::uint64_t physical_memory_bytes() {
  return static_cast<std::uint64_t>(sysconf(_SC_PHYS_PAGES)) * sysconf(_SC_PAGESIZE);
}

std::uint64_t address_limit_bytes() {
  std::uint64_t bytes = UINT64_MAX;
  for (const auto resource : {RLIMIT_AS, RLIMIT_DATA}) {
    if (rlimit limit{}; getrlimit(resource, &limit) == 0) bytes = std::min<std::uint64_t>(bytes, limit.rlim_cur);
  }
  return bytes;
}

}  // namespace antibase::system
