// What the prover and the engine find for the moves that the tables and the stored proofs leave open.
#pragma once

#include "analysis/analyst.h"

namespace antibase::analysis {

// This many moves get a deeper search than the others.
inline constexpr int kLeadingMoves = 3;

// For the side that makes the move.
struct MoveFinding {
  Move move;

  // It is proved, at the position's clock.
  std::optional<Result> result{};

  // The engine's guess, which counts only while there is no result.
  std::optional<engine::Score> estimate{};

  // It starts with the move itself.
  std::vector<Move> line{};

  // The tables or the stored proofs gave the result, before any search.
  bool was_known = false;
};

struct LiveFindings {
  // Of the position, once it is proved.
  std::optional<Result> result{};

  int depth = 0;
  std::uint64_t nodes = 0;

  // The best first.
  std::vector<MoveFinding> moves{};
};

// Works in ever longer rounds, and calls `on_findings` as it goes. `known` is the tablebase's analysis of the game's
// last position. Returns true once every move is proved, and false if it is stopped first.
bool analyse_live(Analyst& analyst, std::span<const Position> game, const probe::Analysis& known,
                  const StopCondition& stop, const std::function<void(const LiveFindings&)>& on_findings);

}  // namespace antibase::analysis
