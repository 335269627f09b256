#include "system/machine.h"

#include <algorithm>
#include <charconv>
#include <fstream>
#include <string>
#include <string_view>
#include <vector>

#include "system/process.h"
#include "system/thread.h"

namespace antibase::system {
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

// Looks a number up in a file whose lines each have a name and a number.
std::optional<std::uint64_t> number_named(const fs::path& path, std::string_view name) {
  std::ifstream file(path);
  std::uint64_t number = 0;
  for (std::string word; file >> word;) {
    if (word == name && file >> number) return number;
  }
  return std::nullopt;
}

// Above memory.high a process is not killed, but it is slowed to a crawl.
std::uint64_t memory_limit_of(const fs::path& group) {
  std::uint64_t bytes = UINT64_MAX;
  for (const char* const name : {"memory.max", "memory.high", "memory.limit_in_bytes"}) {
    for (const std::uint64_t limit : numbers_in(group / name)) bytes = std::min(bytes, limit);
  }
  return bytes;
}

// The memory that a control group uses. The page cache does not count, since the system can reclaim it, but files in a
// tmpfs do.
std::uint64_t memory_held_by(const fs::path& group) {
  std::uint64_t bytes = 0;
  for (const char* const name : {"memory.current", "memory.usage_in_bytes"}) {
    for (const std::uint64_t used : numbers_in(group / name)) bytes = used;
  }
  const fs::path statistics = group / "memory.stat";
  for (const std::string name : {"active_file", "inactive_file", "slab_reclaimable"}) {
    // Version 1 counts the groups below under the longer name.
    const std::optional<std::uint64_t> with_those_below = number_named(statistics, "total_" + name);
    bytes -= std::min(bytes, with_those_below ? *with_those_below : number_named(statistics, name).value_or(0));
  }
  return bytes;
}

}  // namespace

int usable_cores(const fs::path& root) {
  std::uint64_t cores = process_cores();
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

int default_threads() {
  // It may be a list, whose later numbers are for nested loops.
  const std::string list = environment_variable("OMP_NUM_THREADS");
  const char* const start = list.data() + std::min(list.find_first_not_of(' '), list.size());
  int threads = 0;
  std::from_chars(start, list.data() + list.size(), threads);
  return std::min(threads > 0 ? threads : usable_cores(), kMostThreads);
}

int most_threads() {
  constexpr std::uint64_t kHeapBytes = std::uint64_t{64} << 20;  // as glibc reserves it
  const std::uint64_t threads = address_limit_bytes() / 4 / (Thread::kStackBytes + kHeapBytes);
  return static_cast<int>(std::clamp<std::uint64_t>(threads, 1, kMostThreads));
}

std::uint64_t memory_limit_bytes(const fs::path& root) {
  std::uint64_t bytes = std::min(physical_memory_bytes(), address_limit_bytes());
  for (const fs::path& group : control_groups(root, "memory")) bytes = std::min(bytes, memory_limit_of(group));
  return bytes;
}

std::uint64_t usable_memory_bytes(const fs::path& root) {
  std::uint64_t bytes = memory_limit_bytes(root);
  // Only Linux says how much memory is available.
  if (const std::optional<std::uint64_t> kibibytes = number_named(root / "proc/meminfo", "MemAvailable:"))
    bytes = std::min(bytes, *kibibytes << 10);
  for (const fs::path& group : control_groups(root, "memory")) {
    const std::uint64_t limit = memory_limit_of(group);
    bytes = std::min(bytes, limit - std::min(limit, memory_held_by(group)));
  }
  return bytes;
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

}  // namespace antibase::system
