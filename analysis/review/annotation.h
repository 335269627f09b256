// Writes a review into its game, as PGN's glyphs, variations and comments. The game's own notes are kept, and nothing
// is added twice.
#pragma once

#include <string>

#include "analysis/review/engine_review.h"

namespace antibase::analysis {

// Marks the proved mistakes. `summary` replaces the summary of any earlier review, and may be empty.
void annotate(game::Game& game, const GameReview& review, const std::string& summary);

// Also marks the doubtful moves.
void annotate(game::Game& game, const EngineReview& review, const std::string& summary);

}  // namespace antibase::analysis
