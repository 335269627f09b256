// Shows the prover's progress, for `book` and `probe --search`.
#pragma once

#include "app/progress_display.h"
#include "engine/prover/prover.h"

namespace antibase::app {

void show_proof_progress(ProgressDisplay& display, const Position& root, const engine::ProofProgress& progress);

}  // namespace antibase::app
