// The choice of a move at the root by the stored proofs, for the game's own clock and history.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/search/search_report.h"
#include "probe/tablebase.h"

namespace antibase {

struct ProofChoice {
  // If they settle it.
  std::optional<ScoredLine> line;

  // Otherwise, the moves that they do not show to be worse than another.
  std::vector<Move> candidates;
};

// Chooses among `allowed`, of which there must be one.
ProofChoice choose_by_proofs(Tables& tables, std::span<const Position> game, std::span<const Move> allowed);

}  // namespace antibase
