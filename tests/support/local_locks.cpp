// A library for LD_PRELOAD that makes every flock() succeed without locking, as if the process ran on another node of a
// cluster whose locks are local to each node. With ANTIBASE_TEST_NO_LOCKS=1, flock() fails as on a file system that has
// no locks.
#include <sys/file.h>

#include <cerrno>
#include <cstdlib>

extern "C" __attribute__((visibility("default"))) int flock(int /*file*/, int /*operation*/) noexcept {
  const char* const setting = std::getenv("ANTIBASE_TEST_NO_LOCKS");  // NOLINT(concurrency-mt-unsafe): none is set
  if (setting == nullptr || *setting != '1') return 0;
  errno = ENOSYS;
  return -1;
}
