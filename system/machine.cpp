#include "system/machine.h"

#include <omp.h>

#include <algorithm>
#include <fstream>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

namespace antibase {
namespace {

namespace fs = std::filesystem;

// The folders of the process's control group and of all above it, in version 1 or 2.
std::vector<fs::path> control_groups(const fs::path& root, std::string_view controller) {
  std::vector<fs::path> folders;
  std::ifstream list(root / "proc/self/cgroup");
  for (std::string number, controllers, group;
       std::getline(list, number, ':') && std::getline(list, controllers, ':') && std::getline(list, group);) {
    if (!controllers.empty() &&
        ("," + controllers + ",").find("," + std::string(controller) + ",") == std::string::npos)
      continue;
    folders.push_back(root / "sys/fs/cgroup" / controllers);
    for (const fs::path& part : fs::path(group).relative_path()) folders.push_back(folders.back() / part);
  }
  return folders;
}

// The numbers at the start of a file. A limit that is not set reads "max" or -1, and gives none.
std::vector<std::uint64_t> numbers_in(const fs::path& path) {
  std::vector<std::uint64_t> numbers;
  std::ifstream file(path);
  for (std::int64_t number = 0; file >> number && number > 0;) numbers.push_back(number);
  return numbers;
}

// Only Linux tells it.
std::uint64_t available_bytes(const fs::path& root) {
  std::ifstream file(root / "proc/meminfo");
  std::uint64_t kibibytes = 0;
  for (std::string word; file >> word;) {
    if (word == "MemAvailable:" && file >> kibibytes) return kibibytes << 10;
  }
  return std::numeric_limits<std::uint64_t>::max();
}

}  // namespace

int usable_cores(const fs::path& root) {
  std::uint64_t cores = omp_get_num_procs();
  for (const fs::path& group : control_groups(root, "cpu")) {
    std::vector<std::uint64_t> quota_and_period = numbers_in(group / "cpu.max");
    if (quota_and_period.empty()) {
      quota_and_period = numbers_in(group / "cpu.cfs_quota_us");
      for (const std::uint64_t period : numbers_in(group / "cpu.cfs_period_us")) quota_and_period.push_back(period);
    }
    if (quota_and_period.size() == 2)
      cores = std::min(cores, (quota_and_period[0] + quota_and_period[1] - 1) / quota_and_period[1]);
  }
  return static_cast<int>(cores);
}

std::uint64_t memory_limit_bytes(const fs::path& root) {
  std::uint64_t bytes = process_memory_bytes();
  for (const fs::path& group : control_groups(root, "memory")) {
    for (const char* const name : {"memory.max", "memory.limit_in_bytes"}) {
      for (const std::uint64_t limit : numbers_in(group / name)) bytes = std::min(bytes, limit);
    }
  }
  return bytes;
}

std::uint64_t usable_memory_bytes(const fs::path& root) {
  return std::min(available_bytes(root), memory_limit_bytes(root));
}

std::optional<std::uint64_t> free_disk_bytes(fs::path folder) {
  std::error_code error;
  for (folder = fs::absolute(folder, error);; folder = folder.parent_path()) {
    const fs::space_info space = fs::space(folder, error);
    // A file system that does not know its size gives 0.
    if (!error) return space.capacity > 0 ? std::optional(space.available) : std::nullopt;
    if (!folder.has_relative_path()) return std::nullopt;
  }
}

}  // namespace antibase
