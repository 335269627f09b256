// Preloaded, it makes a process behave as on another node of a cluster whose locks do not reach from node to node.
#include <sys/file.h>

extern "C" __attribute__((visibility("default"))) int flock(int /*file*/, int /*operation*/) noexcept { return 0; }
