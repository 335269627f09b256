#include "system/bytes.h"

// Compiled in, so that users of the library need not link it.
#define XXH_INLINE_ALL
#include <xxhash.h>

namespace antibase::system {

std::uint64_t checksum(ByteSpan bytes, std::uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

}  // namespace antibase::system
