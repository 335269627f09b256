// Counts and adds to the variations of a game.
#pragma once

#include <span>

#include "game/game.h"

namespace antibase::game {

// Those of the variations count too.
std::size_t plies_in(std::span<const PlayedMove> moves);

// The line is from the game's start, and the game must have a move. The game's own moves stay as they are.
void add_variation(Game& game, std::span<const Move> line);

}  // namespace antibase::game
