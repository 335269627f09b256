// A review that also has the engine's estimate of each position, for the parts of a game that cannot be proved.
#pragma once

#include "analysis/analyst.h"
#include "analysis/review/game_review.h"

namespace antibase::analysis {

struct EngineReview {
  // Creates a review in which nothing has been found yet.
  explicit EngineReview(const game::Game& game)
      : proved{std::vector<std::optional<Result>>(game.positions().size())}, estimates(game.positions().size()) {}

  GameReview proved;

  // The engine's line for each position of the game, scored for the side to move.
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
  std::vector<Move> better;
};

std::vector<DoubtfulMove> doubtful_moves(const game::Game& game, const EngineReview& review);

}  // namespace antibase::analysis
