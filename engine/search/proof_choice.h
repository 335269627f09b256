// Chooses a move at the root from the stored proofs, allowing for the game's halfmove clock and earlier positions. It
// follows a proved win or draw, and in a proved loss it plays the reply that took most work to refute.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/search/search_report.h"
#include "probe/tablebase.h"

namespace antibase::engine {

struct ProofChoice {
  // The line to play, if the proofs settle the choice.
  std::optional<ScoredLine> line;

  // Otherwise, the moves that are left to search: those that the proofs do not show to be worse than another.
  std::vector<Move> candidates;
};

// Chooses among `allowed`, which must not be empty.
ProofChoice choose_by_proofs(probe::Tablebase& tables, std::span<const Position> game, std::span<const Move> allowed);

}  // namespace antibase::engine
