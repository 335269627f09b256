// What the prover finds in one game: the moves that gave away a result, and where the game was decided.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/prover/prover.h"
#include "game/game.h"

namespace antibase {

struct Mistake {
  std::size_t ply = 0;

  // For the side that made it.
  Result before = Result::kWin;
  Result after = Result::kLoss;

  // It starts with a move that keeps the result.
  std::vector<Move> better{};
};

struct GameReview {
  // For the side to move in each of the game's positions, where it is proved.
  std::vector<std::optional<Result>> results;

  std::vector<Mistake> mistakes{};

  // The move since which one side has had a proved win, up to the last position that is proved.
  std::optional<std::size_t> losing_ply{};

  std::string summary{};
};

// Works back from the end, so that each proof helps the next. `limits` is asked before each search, and `on_position`
// is told after each position what is known so far.
GameReview review_game(const Game& game, Prover& prover, const std::function<ProofSearchLimits()>& limits,
                       const std::function<void(const GameReview&)>& on_position);

// Keeps the game's own notes, and adds nothing twice.
void annotate(Game& game, const GameReview& review);
void mark_move(Annotation& annotation, const std::string& glyph, std::span<const Move> better,
               const std::string& comment);

}  // namespace antibase
