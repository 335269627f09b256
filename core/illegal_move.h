// Why a move is not legal, in words for the player who tried it.
#pragma once

#include <string>

#include "core/position.h"

namespace antibase::inline core {

// Says why the move is illegal, as in "a knight does not move that way". It is empty if the only fault is that a
// capture must be made, or that the promotion is missing or wrong.
std::string obstacle_to_move(const Position& position, Square from, Square to);

}  // namespace antibase::inline core
