// Reads the moves of a PGN game, with their glyphs, comments and variations.
#pragma once

#include <string>
#include <string_view>

#include "game/game.h"
#include "game/saves/pgn_scanner.h"

namespace antibase::game {

struct PgnMoves {
  Variation main_line;             // its moves have no clocks yet
  std::string result;              // empty if none ends them
  int unread_variations = 0;       // those with a part that is only kept as text
  bool ends_at_null_move = false;  // that move and the rest are a comment
};

// Reads from the offset `start` to the end of the text. Throws InputError, which gives the line, counted from
// `first_line`.
PgnMoves read_pgn_moves(std::string_view text, std::size_t first_line, std::size_t start, const Position& position);

}  // namespace antibase::game
