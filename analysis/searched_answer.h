// Answers a position that the tables and the stored proofs do not decide, by searching it for a limited time.
#pragma once

#include "engine/evaluation/score.h"
#include "engine/prover/prover.h"
#include "probe/tablebase.h"

namespace antibase::analysis {

struct AnswerSearch {
  double seconds = 0;
  int threads = 1;

  // The memory that the prover uses first, and the engine afterwards. It does not include the tablebase's cache.
  std::uint64_t memory_bytes = 0;

  bool with_line = false;
  std::function<void(const engine::ProofProgress&)> on_progress{};
};

// At most one of the two optional fields is set, and only if the answer still has no result. Either way, the move that
// it is about comes first among the answer's moves.
struct SearchedAnswer {
  probe::Answer answer;

  // The search proved that this move holds a draw at the position's clock. That does not settle the category, since
  // only a table can tell a draw from a win that the fifty-move rule spoils.
  std::optional<Move> holding_move{};

  // The engine's guess, which proves nothing.
  std::optional<engine::Score> estimate{};
};

// Runs the prover for most of the time. If that does not prove the position, it settles the moves that it can, and the
// engine uses the rest of the time to choose among the others. Throws MissingAnswer for a table that cannot be used.
SearchedAnswer answer_by_search(probe::Tablebase& tables, std::span<const Position> game, const AnswerSearch& search);

}  // namespace antibase::analysis
