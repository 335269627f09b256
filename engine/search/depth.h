// How deep a search goes.
//
// A move costs depth by how many others there were to choose from, so a forced line is followed for nothing. Where
// the depth runs out, the search still goes on until the side to move has no capture and is not in check.
#pragma once

namespace antibase {

// Depth is counted in parts of a ply.
inline constexpr int kPly = 8;

// The deepest iteration, in plies, and the longest line.
inline constexpr int kMostDepth = 100;
inline constexpr int kMostPlies = 160;

constexpr int depth_cost(int legal_moves) {
  if (legal_moves <= 2) return legal_moves == 1 ? 0 : kPly / 2;
  return legal_moves <= 4 ? 3 * kPly / 4 : kPly;
}

}  // namespace antibase
