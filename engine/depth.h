// How deep a search goes.
//
// A move costs depth by how many others there were to choose from, so a forced line is followed for nothing. Where
// the depth runs out, the search still goes on until the side to move has no capture and is not in check.
#pragma once

#include <cstdlib>

namespace antibase {

inline int T(const char* n, int d) { const char* v = std::getenv(n); return v ? std::atoi(v) : d; }
#define TUNE(name, d) inline const int name = T(#name, d)
TUNE(C2, 4); TUNE(C3, 6); TUNE(C5, 8);

// Depth is counted in parts of a ply.
inline constexpr int kPly = 8;

// The deepest iteration, in plies, and the longest line.
inline constexpr int kMostDepth = 100;
inline constexpr int kMostPlies = 160;

inline int depth_cost(int legal_moves) {
  if (legal_moves == 1) return 0;
  if (legal_moves == 2) return C2;
  return legal_moves <= 4 ? C3 : legal_moves <= 8 ? C5 : kPly;
}

}  // namespace antibase
