// A game's moves and variations, as the page shows them and adds to them.
#pragma once

#include "app/server/api.h"
#include "game/game.h"

namespace antibase {

// In the variations too.
std::size_t plies_in(std::span<const PlayedMove> moves);

// Steps, each with the `glyphs`, `comments` and `variations` that it has.
Json moves_json(const Position& start, std::span<const PlayedMove> moves);

// The line is from the game's start, and the game must have a move. The game's own moves stay as they are.
void add_variation(Game& game, std::span<const Move> line);

}  // namespace antibase
