// Seeded positions to start games from. A seed gives the same ones everywhere.
#pragma once

#include <optional>
#include <random>

#include "core/position.h"

namespace antibase::inline core {

// The C++ standard fixes this generator's output but not that of its distributions, so use random_between with it.
using Random = std::mt19937_64;

inline int random_between(Random& random, int least, int most) {
  return least + static_cast<int>(random() % static_cast<std::uint64_t>(most - least + 1));
}

// Plays random legal moves. It gives nothing if the game ends.
std::optional<Position> after_random_moves(Position position, int plies, Random& random);

// A random position with this many men, shared about evenly, in which nobody is in check and there is no capture. It
// makes one attempt, and gives nothing if that fails.
std::optional<Position> random_ending(const Rules& rules, const Board& board, int men, Random& random);

}  // namespace antibase::inline core
