// Reads how far a search has come from its node table.
#pragma once

#include "engine/prover/prover.h"

namespace antibase {

// Leaves the count of nodes to the caller.
ProofProgress progress_of(const ProofGoal& goal, ProofSearch& search);

}  // namespace antibase
