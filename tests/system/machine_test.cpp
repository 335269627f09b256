#include "system/machine.h"

#include "tests/support/folder.h"
#include "tests/support/testing.h"

namespace antibase {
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

}  // namespace
}  // namespace antibase
