// Divides a memory limit between the tables' cache and the prover.
#pragma once

#include <cstdint>
#include <optional>

#include "core/input_error.h"

namespace antibase::engine {

struct ProvingMemory {
  std::uint64_t cache_bytes = 0;
  std::uint64_t search_bytes = 0;
};

class TooLittleMemory : public InputError {
 public:
  using InputError::InputError;
};

// With no limit, it takes half of the free memory. `program_bytes` is the part of the limit that the caller needs for
// itself. Throws TooLittleMemory.
ProvingMemory share_proving_memory(std::optional<std::uint64_t> limit, int threads, std::uint64_t program_bytes = 0);

}  // namespace antibase::engine
