// What the prover finds in one game: the moves that gave away a result, and where the game was decided.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "analysis/proved_result.h"
#include "game/game.h"

namespace antibase::analysis {

struct Mistake {
  std::size_t ply = 0;

  // The results before and after the move, for the side that made it.
  Result before = Result::kWin;
  Result after = Result::kLoss;

  // A better line, whose first move keeps the result.
  std::vector<Move> better{};
};

// A mistake that cannot be pinned to one move: the result changes between two proved positions, but the positions
// between them are not proved.
struct HiddenMistake {
  Color side = kWhite;

  // The last position that is proved to have the better result, and the first that is proved to have the worse.
  std::size_t first_ply = 0;
  std::size_t end_ply = 0;

  // The results at those two positions, for `side`.
  Result before = Result::kWin;
  Result after = Result::kLoss;

  // A line from the position at `first_ply`, whose first move keeps the result. Empty if `side` is not to move there.
  std::vector<Move> better{};

  // The plies of the moves that could be the mistake: those of `side` between the two positions, except for moves that
  // were forced or are known to be right.
  std::vector<std::size_t> plies{};
};

// The stretch of the game, up to its last proved position, in which the result did not change.
struct Decision {
  std::optional<Color> winner;

  // The plies of the first and the last position of that stretch.
  std::size_t first_ply = 0;
  std::size_t last_ply = 0;

  // The position before the first is not proved, so the game may have been decided earlier.
  bool may_be_earlier = false;

  // The game's recorded result differs from the proved one.
  bool ended_otherwise = false;
};

struct GameReview {
  // Creates a review in which nothing has been found yet.
  explicit GameReview(const game::Game& game) : results(game.positions().size()), lines(game.positions().size()) {}

  void set(std::size_t ply, ProvedResult proved) {
    results[ply] = proved.result;
    lines[ply] = std::move(proved.line);
  }

  // The result of each position of the game, for the side to move. An entry is empty if it is not proved.
  std::vector<std::optional<Result>> results;

  // For each position, a line whose first move keeps the result. It is empty if the result was only inferred.
  std::vector<std::vector<Move>> lines;

  std::vector<Mistake> mistakes;
  std::vector<HiddenMistake> hidden_mistakes;

  // This field and those below it are set only at the end of the review.
  bool is_complete = false;

  // Empty if no position is proved.
  std::optional<Decision> decision;

  // The ply of the move after which the winner had a proved win for the rest of the game. Empty if there is no such
  // move, or the game ended with another result.
  std::optional<std::size_t> losing_ply;
};

// Returns the limits for one search, which may take `effort` times as long as usual.
using ReviewLimits = std::function<engine::ProofSearchLimits(int effort)>;

// Proves the game's positions from last to first, so that each proof helps the next. After each position it calls
// `on_position` with the review so far. Then it searches harder wherever the result changes across unproved positions.
GameReview review_game(const game::Game& game, engine::Prover& prover, const ReviewLimits& limits,
                       const std::function<void(const GameReview&)>& on_position);

}  // namespace antibase::analysis
