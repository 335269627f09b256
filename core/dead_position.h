// Positions that a side cannot win by any moves. As on Lichess, only antichess on the plain board knows them.
#pragma once

#include "core/position.h"

namespace antibase {

// Only bishops remain, all White's on one colour and all Black's on the other.
bool is_dead(const Position& position);

// It is dead, or has one knight against one, of which only one can ever be taken.
bool cannot_win(const Position& position, Color color);

}  // namespace antibase
