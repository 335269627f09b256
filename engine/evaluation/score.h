// What a search thinks of a position, for the side to move.
#pragma once

#include <cstdlib>

#include "core/rules.h"

namespace antibase {

// An estimate of s expects 1 / (1 + exp(-s / kScoreScale)) of a point. Beyond the estimates lie the proven results:
// a table's verdict, less the plies until the table is reached, and then the game's end, less the plies until that.
using Score = int;

inline constexpr Score kScoreScale = 200;
inline constexpr Score kLargestEstimate = 5000;
inline constexpr Score kLeastProven = 29'000;
inline constexpr Score kTableWin = 30'000;
inline constexpr Score kGameWon = 32'000;
inline constexpr Score kInfinite = 32'001;

constexpr bool is_win(Score score) { return score >= kLeastProven; }
constexpr bool is_loss(Score score) { return score <= -kLeastProven; }
constexpr bool is_proven(Score score) { return is_win(score) || is_loss(score); }

// Whether the score counts the plies to the game's end.
constexpr bool is_mate(Score score) { return score > kTableWin || score < -kTableWin; }

inline int plies_to_proof(Score score) { return (is_mate(score) ? kGameWon : kTableWin) - std::abs(score); }

// As the protocols count: in moves of the side to move, and negative if it loses.
inline int moves_to_mate(Score score) {
  const int moves = (plies_to_proof(score) + 1) / 2;
  return score > 0 ? moves : -moves;
}

// The same result seen from `plies` earlier, or later if that is negative.
constexpr Score seen_from_earlier(Score score, int plies) {
  if (is_win(score)) return score - plies;
  return is_loss(score) ? score + plies : score;
}

}  // namespace antibase
