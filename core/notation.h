// Moves as text, in UCI and in SAN.
#pragma once

#include <string>
#include <string_view>

#include "core/move.h"
#include "core/position.h"

namespace antibase {

// A pass is "0000", and promotion to a king is "a7a8k".
std::string to_uci(Move move);

// A pass is "--". With a royal king "#" marks checkmate. Without, it marks any move that ends the game with a winner,
// as on Lichess. The move must be legal.
std::string to_san(const Position& position, Move move);

// Finds the legal move that `text` names, in UCI, in SAN, or as "e2-e4". A pass may also be "@@@@" or one square twice.
// A promotion needs its letter only if there is a choice. Throws InputError, which says why there is none.
Move parse_move(const Position& position, std::string_view text);

// In any of the ways that parse_move takes.
bool names_pass(std::string_view text);

// Whether it has the shape of a move, in any position.
bool looks_like_move(std::string_view word);

// What follows a number as in "12.", "12..." or "12)". It is empty if nothing does.
std::string_view without_move_number(std::string_view word);

}  // namespace antibase
