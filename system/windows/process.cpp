#include "system/process.h"

#include <array>
#include <bit>

#include "system/machine.h"
#include "system/path_text.h"
#include "system/windows/calls.h"

namespace antibase::system {
namespace {

// The most characters in a path or a variable.
constexpr DWORD kLongestText = 32'768;

}  // namespace

std::string environment_variable(const std::string& name) {
  std::wstring value(kLongestText, L'\0');
  value.resize(GetEnvironmentVariableW(path_from_utf8(name).c_str(), value.data(), kLongestText));
  return path_text(value);
}

std::filesystem::path user_data_folder() { return path_from_utf8(environment_variable("LOCALAPPDATA")); }

std::filesystem::path own_program() {
  std::wstring path(kLongestText, L'\0');
  path.resize(GetModuleFileNameW(nullptr, path.data(), kLongestText));
  return path;
}

std::tm local_time() {
  const std::time_t now = std::time(nullptr);
  std::tm time{};
  return localtime_s(&time, &now) == 0 ? time : std::tm{};
}

std::string host_name() {
  std::array<char, MAX_COMPUTERNAME_LENGTH + 1> name{};
  DWORD size = name.size();
  GetComputerNameA(name.data(), &size);
  return name.data();
}

std::uint32_t process_id() { return GetCurrentProcessId(); }

bool process_exists(std::uint32_t id) {
  HANDLE handle = OpenProcess(SYNCHRONIZE, FALSE, id);
  if (handle == nullptr) return GetLastError() == ERROR_ACCESS_DENIED;
  return WaitForSingleObject(native(owned(handle)), 0) == WAIT_TIMEOUT;
}

void on_termination_signal(std::function<void()> clean_up) {
  static const std::function<void()> kept = std::move(clean_up);
  struct Handler {
    static BOOL WINAPI handle(DWORD /*event*/) {
      kept();
      return FALSE;
    }
  };
  SetConsoleCtrlHandler(Handler::handle, TRUE);
}

// Windows has no such limits.
void survive_file_size_limit() {}
void allow_most_open_files() {}
std::uint64_t address_limit_bytes() { return UINT64_MAX; }

int process_cores() {
  DWORD_PTR allowed = 0;
  DWORD_PTR all = 0;
  check_call(GetProcessAffinityMask(GetCurrentProcess(), &allowed, &all));
  // A mask covers one group of up to 64 cores.
  return allowed != all ? std::popcount(allowed) : static_cast<int>(GetActiveProcessorCount(ALL_PROCESSOR_GROUPS));
}

std::uint64_t physical_memory_bytes() {
  MEMORYSTATUSEX status{};
  status.dwLength = sizeof status;
  check_call(GlobalMemoryStatusEx(&status));
  return status.ullTotalPhys;
}

}  // namespace antibase::system
