// Running the prover from the command line, for `prove`, `analyse` and `probe --search`.
#pragma once

#include "app/progress_display.h"
#include "engine/prover/prover.h"
#include "engine/prover/proving_memory.h"

namespace antibase {

// Shares out --memory. Throws InputError if it is too little.
ProvingMemory proving_memory(const std::optional<std::string>& text, int threads);

// With no `seconds` it ends only with a proof, or with the request's stop.
ProofAnswer prove_with_progress(Prover& prover, std::span<const Position> game, ProofRequest request,
                                std::optional<double> seconds, ProgressDisplay& display);

}  // namespace antibase
