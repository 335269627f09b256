// Seeded positions to start games from. A seed gives the same ones everywhere.
#pragma once

#include <optional>
#include <random>

#include "core/position.h"

namespace antibase {

// The standard fixes this engine's numbers, but not those of its distributions.
using Random = std::mt19937_64;

inline int random_between(Random& random, int least, int most) {
  return least + static_cast<int>(random() % static_cast<std::uint64_t>(most - least + 1));
}

// Empty if the game is then over.
std::optional<Position> after_random_moves(Position position, int plies, Random& random);

// This many men, shared about evenly, with nobody in check and nothing to capture. Empty if the draw fails at that.
std::optional<Position> random_ending(const Rules& rules, const Board& board, int men, Random& random);

}  // namespace antibase
