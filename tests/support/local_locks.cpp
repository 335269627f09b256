// Preloaded, it makes a process behave as on another node of a cluster whose locks do not reach from node to node. With
// ANTIBASE_TEST_NO_LOCKS set to 1, the file system has no locks at all.
#include <sys/file.h>

#include <cerrno>
#include <cstdlib>

extern "C" __attribute__((visibility("default"))) int flock(int /*file*/, int /*operation*/) noexcept {
  const char* const setting = std::getenv("ANTIBASE_TEST_NO_LOCKS");  // NOLINT(concurrency-mt-unsafe): none is set
  if (setting == nullptr || *setting != '1') return 0;
  errno = ENOSYS;
  return -1;
}
