// Writes a review into its game, as PGN's glyphs, variations and comments. The notes of an earlier review are
// replaced, and all others are kept.
#pragma once

#include <string>

#include "analysis/review/engine_review.h"

namespace antibase::analysis {

// Removes what `annotate` has added. A variation that has since been changed stays.
void remove_own_notes(game::Game& game);

// Marks the proved mistakes. `summary` may be empty.
void annotate(game::Game& game, const GameReview& review, const std::string& summary);

// Also marks the doubtful moves.
void annotate(game::Game& game, const EngineReview& review, const std::string& summary);

}  // namespace antibase::analysis
