// The units of depth, what a move costs in depth, and the base of the late move reductions.
//
// A move costs less depth the fewer legal moves there were, and a forced move costs none. When the depth runs out, the
// search continues as a quiescence search, until the side to move has no capture and is not in check. In a long
// exchange with choices in it, the network's score is taken instead (see tuning::kQuiescenceDepth).
#pragma once

#include <bit>

#include "engine/search/tuning.h"

namespace antibase::engine {

// Depth is counted in fractions of a ply. This is one whole ply.
inline constexpr int kPly = 16;

// The deepest iteration and the longest line, both in whole plies.
inline constexpr int kMaxDepth = 100;
inline constexpr int kMaxPly = 160;

// Sixteen times the logarithm to base 2, interpolated linearly between powers of 2.
constexpr int log2_sixteenths(int number) {
  const auto whole = static_cast<int>(std::bit_width(static_cast<unsigned>(number) / 2));
  return (16 * whole) + ((16 * number) >> whole) - 16;
}

// The late move reduction for a move with this penalty, which is searched after `number` others. `depth` must be at
// least one ply. The result may be negative.
inline int base_reduction(int depth, int number, int penalty) {
  const int scale = log2_sixteenths(depth) - log2_sixteenths(kPly);
  return ((penalty - tuning::kLmrNeutralPenalty) *
          (tuning::kLmrPenaltyWeight + (tuning::kLmrPenaltyWeightByDepth * scale / 32)) / 64) +
         (scale * log2_sixteenths(number + 1) * tuning::kLmrMoveNumberWeight / 4096);
}

// The depth that a move costs, in a position with this many legal moves.
inline int depth_cost(int legal_moves) {
  if (legal_moves <= 2) return legal_moves == 1 ? 0 : tuning::kCostOfTwo;
  if (legal_moves <= 4) return legal_moves == 3 ? tuning::kCostOfThree : tuning::kCostOfFour;
  return kPly;
}

}  // namespace antibase::engine
