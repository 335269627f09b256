#include "system/machine.h"

#include "tests/support/folder.h"
#include "tests/support/testing.h"

namespace antibase::system {
namespace {

constexpr std::uint64_t kMebibyte = 1 << 20;

TEST(Machine, HeedsControlGroupsOfVersionTwo) {
  const Folder root;
  write_file(root.path() / "proc/meminfo", "MemTotal: 9000000 kB\nMemAvailable: 1048576 kB\n");
  write_file(root.path() / "proc/self/cgroup", "0::/jobs/one\n");
  write_file(root.path() / "sys/fs/cgroup/jobs/one/memory.max", "max\n");
  EXPECT_EQ(usable_memory_bytes(root.path()), 1024 * kMebibyte);
  write_file(root.path() / "sys/fs/cgroup/jobs/memory.max", "536870912\n");
  write_file(root.path() / "sys/fs/cgroup/jobs/one/cpu.max", "50000 100000\n");
  EXPECT_EQ(usable_memory_bytes(root.path()), 512 * kMebibyte);
  EXPECT_EQ(usable_cores(root.path()), 1);
}

TEST(Machine, HeedsControlGroupsOfVersionOne) {
  const Folder root;
  write_file(root.path() / "proc/self/cgroup", "5:memory:/job\n4:cpu,cpuacct:/job\n");
  write_file(root.path() / "sys/fs/cgroup/memory/job/memory.limit_in_bytes", "268435456\n");
  write_file(root.path() / "sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_quota_us", "100000\n");
  write_file(root.path() / "sys/fs/cgroup/cpu,cpuacct/job/cpu.cfs_period_us", "100000\n");
  EXPECT_EQ(usable_memory_bytes(root.path()), 256 * kMebibyte);
  EXPECT_EQ(usable_cores(root.path()), 1);
}

TEST(Machine, AControlGroupGivesOnlyWhatIsLeftOfIt) {
  const Folder root;
  const std::filesystem::path job = root.path() / "sys/fs/cgroup/job";
  write_file(root.path() / "proc/self/cgroup", "0::/job\n");
  write_file(job / "memory.max", std::to_string(512 * kMebibyte));
  write_file(job / "memory.high", std::to_string(400 * kMebibyte));
  EXPECT_EQ(usable_memory_bytes(root.path()), 400 * kMebibyte);
  // It holds 100 MiB of data, and 200 of files that the system can drop.
  write_file(job / "memory.current", std::to_string(300 * kMebibyte));
  write_file(job / "memory.stat", "anon 104857600\ninactive_file 157286400\nactive_file 52428800\n");
  EXPECT_EQ(usable_memory_bytes(root.path()), 300 * kMebibyte);
  EXPECT_EQ(memory_limit_bytes(root.path()), 400 * kMebibyte);

  write_file(root.path() / "proc/self/cgroup", "5:memory:/old\n");
  const std::filesystem::path old = root.path() / "sys/fs/cgroup/memory/old";
  write_file(old / "memory.limit_in_bytes", std::to_string(256 * kMebibyte));
  write_file(old / "memory.usage_in_bytes", std::to_string(156 * kMebibyte));
  write_file(old / "memory.stat", "inactive_file 0\ntotal_inactive_file 104857600\n");
  EXPECT_EQ(usable_memory_bytes(root.path()), 200 * kMebibyte);
}

}  // namespace
}  // namespace antibase::system
