#include "engine/prover/proving_memory.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/prover/prover.h"
#include "generator/plan/costs.h"
#include "system/machine.h"

namespace antibase::engine {

ProvingMemory share_proving_memory(std::optional<std::uint64_t> limit, int threads, std::uint64_t program_bytes) {
  constexpr std::uint64_t kLeastBytesToShare = std::uint64_t{4} << 20;
  constexpr std::uint64_t kMostCacheBytes = std::uint64_t{512} << 20;
  const std::uint64_t fixed = program_bytes + (threads * Prover::kThreadBytes);
  const std::uint64_t least = fixed + kLeastBytesToShare;
  // The system may grant more memory than it has, and then kill the process for using it.
  const std::uint64_t usable = system::usable_memory_bytes();
  const std::uint64_t bytes = limit ? std::min(*limit, usable) : std::max(least, usable / 2);
  if (bytes < least) {
    throw TooLittleMemory(fmt::format("a search on {} thread{} needs {} of memory, and the limit is {}", threads,
                                      threads == 1 ? "" : "s", generator::size_text(least),
                                      generator::size_text(bytes)));
  }
  const std::uint64_t cache = std::min((bytes - fixed) / 4, kMostCacheBytes);
  return {.cache_bytes = cache, .search_bytes = bytes - fixed - cache};
}

}  // namespace antibase::engine
