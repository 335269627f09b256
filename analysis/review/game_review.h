// What the prover finds in one game: the moves that gave away a result, and where the game was decided.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/prover/prover.h"
#include "game/game.h"

namespace antibase::analysis {

struct Mistake {
  std::size_t ply = 0;

  // For the side that made it.
  Result before = Result::kWin;
  Result after = Result::kLoss;

  // It starts with a move that keeps the result.
  std::vector<Move> better{};
};

// A result that was given away between two proved positions, by a move that is not known.
struct HiddenMistake {
  Color side = kWhite;

  // The last position that is proved to have the better result, and the first that is proved to have the worse.
  std::size_t first_ply = 0;
  std::size_t end_ply = 0;

  // For that side.
  Result before = Result::kWin;
  Result after = Result::kLoss;

  // From the first position, with a move that keeps the result. Empty if the other side is to move there.
  std::vector<Move> better{};

  // That side's moves between the two, but for those that were forced. One of them is the mistake.
  std::vector<std::size_t> plies{};
};

// The stretch of the game, up to its last proved position, in which the result did not change.
struct Decision {
  std::optional<Color> winner;

  // Its first position and its last.
  std::size_t first_ply = 0;
  std::size_t last_ply = 0;

  // The position before the first is not proved, so the game may have been decided earlier.
  bool may_be_earlier = false;

  // The game has a result, and it is another.
  bool ended_otherwise = false;
};

struct GameReview {
  // For the side to move in each of the game's positions, where it is proved.
  std::vector<std::optional<Result>> results;

  std::vector<Mistake> mistakes{};
  std::vector<HiddenMistake> hidden_mistakes{};

  // The rest is set only at the end of the review.
  bool is_complete = false;

  // Empty if no position is proved.
  std::optional<Decision> decision{};

  // The move since which one side has had a proved win, unless the game did not end that way.
  std::optional<std::size_t> losing_ply{};
};

// The limits of a search that may take this many times as long as usual.
using ReviewLimits = std::function<engine::ProofSearchLimits(int effort)>;

// Works back from the end, so that each proof helps the next, and tells `on_position` after each position what is known
// so far. Then it tries harder where the result changes across positions that are not proved.
GameReview review_game(const game::Game& game, engine::Prover& prover, const ReviewLimits& limits,
                       const std::function<void(const GameReview&)>& on_position);

}  // namespace antibase::analysis
