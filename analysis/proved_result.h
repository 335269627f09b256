// The certain results of positions and of moves, from the tables, the stored proofs and the prover. A result is for the
// position's halfmove clock, so a cursed win is a draw. Each `game` ends with the position that is asked about.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/prover/prover.h"

namespace antibase::analysis {

struct ProvedResult {
  // For the side to move.
  Result result = Result::kDraw;

  // Its first move keeps the result. It may be empty.
  std::vector<Move> line{};
};

constexpr Result result_at_clock(probe::Wdl category) {
  return category == probe::Wdl::kWin || category == probe::Wdl::kLoss ? probe::result_of(category) : Result::kDraw;
}

// What the files say without a search. It gives nothing if a repetition could matter.
std::optional<ProvedResult> stored_result(probe::Tablebase& tables, std::span<const Position> game);

// Asks the prover, and then the files. Throws MissingAnswer if a table's file cannot be used.
std::optional<ProvedResult> proved_result(engine::Prover& prover, std::span<const Position> game,
                                          const engine::ProofSearchLimits& limits);

struct SettledMove {
  Move move;

  // For the side that makes the move. Empty if it is not proved.
  std::optional<Result> result{};

  // About the position after the move, if a search has proved a result that does not rest on the clock.
  std::optional<probe::Claim> claim{};
};

// Finds the result of each legal move, or just of `only`, and returns them in the tablebase's order. The moves that the
// files do not settle are searched in turns, so that a hard one does not starve the others. The limits are for
// all the moves together. Throws MissingAnswer.
std::vector<SettledMove> settle_moves(engine::Prover& prover, std::span<const Position> game,
                                      const engine::ProofSearchLimits& limits, std::optional<Move> only = {});

}  // namespace antibase::analysis
