// Shows the prover's progress, for `prove`, `book` and `probe --search`.
#pragma once

#include "app/progress_display.h"
#include "engine/prover/prover.h"

namespace antibase::app {

// Says once that the search could not save, if there is an error.
void warn_of_save_error(ProgressDisplay& display, const std::optional<system::WriteError>& error);

void show_proof_progress(ProgressDisplay& display, const Position& root, const engine::ProofProgress& progress);

}  // namespace antibase::app
