// Positions and moves as text, in Bagheera's notation. Every reader throws InputError.
#pragma once

#include <string>
#include <string_view>

#include "jungle/game.h"

namespace antibase::jungle {

std::string square_name(Square square);

// As in "White's rat".
std::string piece_name(Piece piece);

// The piece's letter and its new square, as in Re8, or re2 for Black.
std::string to_text(Move move);

// 0 or 1 for the side to move, and then the square of each piece, or xx.
std::string to_text(const Position& position);

// The start, and any moves after the word "moves". `read_game` reads it.
std::string to_text(const Game& game);

// The letters may be of either case. The error for an illegal move says which rule it breaks.
Move read_move(const Position& position, std::string_view typed);

// Reads a position or "startpos", which may be followed by "moves" and some moves.
Game read_game(std::string_view text);

}  // namespace antibase::jungle
