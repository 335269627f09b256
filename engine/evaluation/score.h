// The scale of scores, which are always for the side to move.
#pragma once

#include <cstdlib>

#include "core/rules.h"

namespace antibase::engine {

// There are three ranges of scores, each with a negative counterpart:
// - An estimate s, up to kLargestEstimate, expects 1 / (1 + exp(-s / kScoreScale)) of a point.
// - A win from a table or a proof is kTableWin, less the plies to that table or to the next zeroing move.
// - A win of known length, called a mate, is kGameWon less the plies to the end of the game.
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

// The distance as UCI and XBoard give it: in moves of the side to move, and negative if that side loses.
inline int moves_to_mate(Score score) {
  const int moves = (plies_to_proof(score) + 1) / 2;
  return score > 0 ? moves : -moves;
}

// Adjusts the distance in a proven score for a position `plies` earlier, or later if `plies` is negative. The sign is
// not changed.
constexpr Score seen_from_earlier(Score score, int plies) {
  if (is_win(score)) return score - plies;
  return is_loss(score) ? score + plies : score;
}

}  // namespace antibase::engine
