// How memory is shared between the tables' cache and the prover, once the program and its threads have theirs.
#pragma once

#include <algorithm>
#include <cstdint>

namespace antibase {

inline constexpr std::uint64_t kLeastBytesToShare = std::uint64_t{4} << 20;

struct ProvingMemory {
  std::uint64_t cache_bytes = 0;
  std::uint64_t search_bytes = 0;
};

inline ProvingMemory share_proving_memory(std::uint64_t bytes) {
  constexpr std::uint64_t kMostCacheBytes = std::uint64_t{512} << 20;
  const std::uint64_t cache = std::min(bytes / 4, kMostCacheBytes);
  return {cache, bytes - cache};
}

}  // namespace antibase
