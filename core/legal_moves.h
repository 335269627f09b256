// The legal moves of a position, and whether its game is over. Repetition and the fifty-move rule are not applied.
#pragma once

#include <cstdint>
#include <optional>

#include "core/move.h"
#include "core/position.h"
#include "core/rules.h"

namespace antibase::inline core {

enum class Ending : std::uint8_t { kCheckmate, kNothingLeft, kOpponentHasNothingLeft, kStalemate, kDoubleStalemate };

struct GameEnd {
  Ending ending = Ending::kDoubleStalemate;
  Result result = Result::kDraw;  // for the side to move
};

// The captures if there are any, else the other moves, else a pass where the rules have one.
// Empty exactly when the game is over.
MoveList legal_moves(const Position& position);

// Only the legal captures. The game must not have ended by material. A caller that knows which squares the side to move
// attacks may pass them as `attacked`, which is quicker.
MoveList legal_captures(const Position& position, Bitboard attacked = kAllSquares);

// Whether legal_moves would return any move. It is much quicker than listing them.
bool has_legal_move(const Position& position);

// How the game has ended, or nothing if it goes on.
std::optional<GameEnd> game_end(const Position& position);

// The pawns that may capture en passant.
Bitboard en_passant_capturers(const Position& position);

// The number of move sequences of this length.
std::uint64_t perft(const Position& position, int plies);

}  // namespace antibase::inline core
