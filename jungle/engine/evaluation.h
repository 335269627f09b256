// The engine's guess at a quiet position.
#pragma once

#include "jungle/position.h"

namespace antibase::jungle {

// For the side to move. A cat is worth about 200, and no guess comes near a win's score.
int evaluate(const Position& position);

// What the piece is worth, wherever it stands.
int worth_of(Piece piece);

}  // namespace antibase::jungle
