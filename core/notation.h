// Moves as text, in UCI and in SAN.
#pragma once

#include <string>
#include <string_view>

#include "core/move.h"
#include "core/position.h"

namespace antibase::inline core {

// A pass is "0000", and promotion to a king is "a7a8k".
std::string to_uci(Move move);

// A pass is "--". With a royal king "#" marks checkmate. Without, it marks any move that ends the game with a winner,
// as on Lichess. The move must be legal.
std::string to_san(const Position& position, Move move);

// Finds the legal move that `text` names, in UCI, in SAN, or as "e2-e4". A pass may also be "@@@@" or one square twice.
// A promotion needs its letter only if there is a choice. Throws InputError, which says why the text names no legal
// move.
Move parse_move(const Position& position, std::string_view text);

// Whether the text is one of the spellings of a pass that parse_move accepts.
bool names_pass(std::string_view text);

// Whether the word is written like a move. It need not be legal in any position.
bool looks_like_move(std::string_view word);

// Removes a leading move number such as "12.", "12..." or "12)". The result is empty if the word is only a number.
std::string_view without_move_number(std::string_view word);

}  // namespace antibase::inline core
