// What a review found, in a few sentences.
#pragma once

#include <string>

#include "analysis/review/game_review.h"

namespace antibase::app {

// As in "Black lost the game with 1...d5; 1...b5 draws." It is empty until the review is complete.
std::string review_summary(const game::Game& game, const analysis::GameReview& review);

}  // namespace antibase::app
