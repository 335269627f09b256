// The legal moves of a position, and whether its game is over. Repetition and the fifty-move rule are not applied.
#pragma once

#include <cstdint>
#include <optional>

#include "core/move.h"
#include "core/position.h"
#include "core/rules.h"

namespace antibase {

enum class Ending : std::uint8_t { kCheckmate, kNothingLeft, kOpponentHasNothingLeft, kStalemate, kDoubleStalemate };

struct GameEnd {
  Ending ending = Ending::kDoubleStalemate;
  Result result = Result::kDraw;  // for the side to move
};

// The captures if there are any, else the other moves, else a pass where the rules have one.
// Empty exactly when the game is over.
MoveList legal_moves(const Position& position);

// The legal captures alone. Both sides must have something left. A caller that knows which squares the side to move
// attacks saves it the search of the rest.
MoveList legal_captures(const Position& position, Bitboard attacked = kAllSquares);

// Whether legal_moves has any, which is far quicker to tell.
bool has_legal_move(const Position& position);

std::optional<GameEnd> game_end(const Position& position);

// The pawns that may capture en passant.
Bitboard en_passant_capturers(const Position& position);

// The number of move sequences of this length.
std::uint64_t perft(const Position& position, int plies);

}  // namespace antibase
