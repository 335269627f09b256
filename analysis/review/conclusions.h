// What follows from the proved results of a game's positions: further results, the mistakes, and where the game was
// decided. Nothing here searches.
#pragma once

#include <functional>

#include "analysis/review/game_review.h"

namespace antibase::analysis {

// Whether the game was already over at this ply, but the players went on, as after a draw that neither claimed. The
// move played there is not judged.
bool is_past_the_end(const game::Game& game, std::size_t ply);

bool is_forced(const game::Game& game, std::size_t ply);

// These give an unproved position the result that the next or the previous position implies, if it implies one. They
// return whether they did.
bool infer_from_next(const game::Game& game, GameReview& review, std::size_t ply);
bool infer_from_previous(const game::Game& game, GameReview& review, std::size_t ply);

void find_mistakes(const game::Game& game, GameReview& review);

// Makes every inference, finds the mistakes and the decision, and marks the review as complete.
void conclude(const game::Game& game, GameReview& review);

// Is given the game up to one of its positions.
using ResultFinder = std::function<std::optional<ProvedResult>(std::span<const Position>)>;

// Adds what `find` knows about the positions that lack a result or a move, and concludes again.
void add_results(const game::Game& game, GameReview& review, const ResultFinder& find);

}  // namespace antibase::analysis
