// Live analysis runs the prover and the engine on the moves whose results the tables and the stored proofs do not give.
#pragma once

#include <limits>

#include "analysis/analyst.h"

namespace antibase::analysis {

// This many moves get a deeper search than the others.
inline constexpr int kLeadingMoves = 3;

inline constexpr std::uint64_t kNoNodeLimit = std::numeric_limits<std::uint64_t>::max();

// What is known about one move. The values are from the point of view of the side that makes it.
struct MoveFinding {
  Move move;

  // The proved result, taking the position's halfmove clock into account.
  std::optional<Result> result{};

  // The engine's estimate. Ignore it once `result` is set.
  std::optional<engine::Score> estimate{};

  // The expected line of play, starting with the move itself.
  std::vector<Move> line{};

  // True if the tables or the stored proofs gave the result, before any search.
  bool was_known = false;
};

struct LiveFindings {
  // The result of the position itself, once it is proved.
  std::optional<Result> result{};

  int depth = 0;
  std::uint64_t nodes = 0;

  // Sorted with the best move first.
  std::vector<MoveFinding> moves{};
};

// Works in ever longer rounds, and calls `on_findings` as it goes. `known` is the tablebase's analysis of the game's
// last position. Returns true once every move is proved, and false if it is stopped first. It also stops before a
// round that could take it past `most_nodes`.
bool analyse_live(Analyst& analyst, std::span<const Position> game, const probe::Analysis& known,
                  const StopCondition& stop, const std::function<void(const LiveFindings&)>& on_findings,
                  std::uint64_t most_nodes = kNoNodeLimit);

}  // namespace antibase::analysis
