// Random holes and power-ups for a game, placed in pairs about the board's centre.
#pragma once

#include <array>
#include <cstdint>

#include "core/board.h"

namespace antibase::inline core {

struct LayoutPairs {
  int holes = 0;
  std::array<int, 3> power_ups{};  // by PowerUp
};

// Adds the pairs to `board`, on the four ranks that are empty at the start. A seed gives the same layout everywhere.
// Throws InputError if they do not fit.
Board random_layout(Board board, const LayoutPairs& pairs, std::uint64_t seed);

}  // namespace antibase::inline core
