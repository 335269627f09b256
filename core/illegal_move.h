// Why a move is not legal, in words for the player who tried it.
#pragma once

#include <string>

#include "core/position.h"

namespace antibase {

// What stands in the way of a move that is not legal, as in "a knight does not move that way". It is empty if that is
// only a capture that must be made, or the choice of a promotion.
std::string obstacle_to_move(const Position& position, Square from, Square to);

}  // namespace antibase
