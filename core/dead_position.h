// Positions that a side cannot win by any moves. As on Lichess, they are recognised only in antichess, and only on a
// board with no holes or power-ups.
#pragma once

#include "core/position.h"

namespace antibase::inline core {

// Whether neither side can win: only bishops remain, all White's on squares of one colour and all Black's on the other.
bool is_dead(const Position& position);

// Whether the position is dead, or is a knight against a knight in which `color`'s can never be captured.
bool cannot_win(const Position& position, Color color);

}  // namespace antibase::inline core
