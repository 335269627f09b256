// A review that also has the engine's estimate of each position, for the parts of a game that cannot be proved.
#pragma once

#include "analysis/analyst.h"
#include "analysis/review/conclusions.h"

namespace antibase::analysis {

struct EngineReview {
  // Creates a review in which nothing has been found yet.
  explicit EngineReview(const game::Game& game) : proved(game), estimates(game.positions().size()) {}

  GameReview proved;

  // The engine's line for each position of the game, scored for the side to move. Its moves are left out if
  // they are proved to lose.
  std::vector<std::optional<engine::ScoredLine>> estimates;

  double share_done = 0;
};

// The engine estimates every position, and then the prover tries each one. `on_progress` is called after each step and
// at the end. Returns false if the review is stopped before it is complete.
bool review_with_engine(const game::Game& game, Analyst& analyst, const StopCondition& stop,
                        const std::function<void(const EngineReview&)>& on_progress);

// A move that the engine's estimates call a mistake, but that is not proved to be one.
struct DoubtfulMove {
  std::size_t ply;

  // If the position before the move is proved, this is the proof's line, and `kept` is the result that it keeps.
  // Otherwise it is the engine's line.
  std::vector<Move> better;
  std::optional<Result> kept;
};

std::vector<DoubtfulMove> doubtful_moves(const game::Game& game, const EngineReview& review);

// Adds what `find` knows to a review that has ended. The engine's advice is dropped where it is proved to lose.
void add_results(const game::Game& game, EngineReview& review, const ResultFinder& find);

}  // namespace antibase::analysis
