// A missed win, as a line of EPD or as JSON.
#pragma once

#include "analysis/review/puzzles.h"
#include "app/output.h"

namespace antibase::app {

// `source` names the game, as in "games.pgn, game 12: One - Two".
std::string puzzle_epd(const game::Game& game, const analysis::Puzzle& puzzle, std::string_view source);
Json puzzle_json(const game::Game& game, const analysis::Puzzle& puzzle);

}  // namespace antibase::app
