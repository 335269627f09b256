// Running the prover from the command line, for `prove`, `analyse` and `probe --search`.
#pragma once

#include "app/progress_display.h"
#include "engine/prover/prover.h"

namespace antibase {

// How --memory is shared out, once the program and its threads have theirs.
struct ProvingMemory {
  std::uint64_t cache_bytes = 0;
  std::uint64_t search_bytes = 0;
};

// Throws InputError if it is too little.
ProvingMemory proving_memory(const std::optional<std::string>& text, int threads);

inline Milliseconds time_of(double seconds) {
  return std::chrono::ceil<Milliseconds>(std::chrono::duration<double>(seconds));
}

// With no `seconds` it ends only with a proof, or with the request's stop.
ProofAnswer prove_with_progress(Prover& prover, std::span<const Position> game, ProofRequest request,
                                std::optional<double> seconds, ProgressDisplay& display);

}  // namespace antibase
