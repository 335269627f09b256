// How deep a search goes.
//
// A move costs depth by how many others there were to choose from, so a forced line is followed for nothing. Where
// the depth runs out, the search still goes on until the side to move has no capture and is not in check.
#pragma once

#include <bit>

#include "engine/search/tuning.h"

namespace antibase {

// Depth is counted in parts of a ply.
inline constexpr int kPly = 16;

// The deepest iteration, in plies, and the longest line.
inline constexpr int kMaxDepth = 100;
inline constexpr int kMaxPly = 160;

// Sixteen times the logarithm to base 2, straight between the powers.
constexpr int log2_sixteenths(int number) {
  const auto whole = static_cast<int>(std::bit_width(static_cast<unsigned>(number) / 2));
  return (16 * whole) + ((16 * number) >> whole) - 16;
}

// How much less deep a move is searched at first, after `number` others. The depth is at least a ply.
inline int base_reduction(int depth, int number, int penalty) {
  const int scale = log2_sixteenths(depth) - log2_sixteenths(kPly);
  return ((penalty - tuning::kLmrNeutralPenalty) *
          (tuning::kLmrPenaltyWeight + (tuning::kLmrPenaltyWeightByDepth * scale / 32)) / 64) +
         (scale * log2_sixteenths(number + 1) * tuning::kLmrMoveNumberWeight / 4096);
}

inline int depth_cost(int legal_moves) {
  if (legal_moves <= 2) return legal_moves == 1 ? 0 : tuning::kCostOfTwo;
  if (legal_moves <= 4) return legal_moves == 3 ? tuning::kCostOfThree : tuning::kCostOfFour;
  return kPly;
}

}  // namespace antibase
