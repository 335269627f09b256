// Makes a progress report for a proof search, from its node table.
#pragma once

#include "engine/prover/prover.h"

namespace antibase::engine {

// The caller must fill in `nodes` and `save_error`.
ProofProgress progress_of(const ProofGoal& goal, ProofSearch& search);

}  // namespace antibase::engine
