// The order in which the search tries moves.
#pragma once

#include <algorithm>
#include <cstdlib>

#include "jungle/engine/evaluation.h"

namespace antibase::jungle {

// How often each quiet move has refuted a line lately.
class MoveHistory {
 public:
  static constexpr int kMost = 1 << 14;

  int score(Move move) const { return scores_[move.piece][move.to]; }

  void add(Move move, int bonus) {
    int& score = scores_[move.piece][move.to];
    score += bonus - (score * std::abs(bonus) / kMost);
  }

 private:
  std::array<std::array<int, 64>, kPieces> scores_{};
};

// First the move on `first`'s piece and square, then the captures by their victims' worth, and then by the history.
inline MoveList in_order(const MoveList& moves, Move first, const MoveHistory& history) {
  MoveList ordered;
  std::array<int, std::size_t{4} * kAnimals> scores{};
  for (const Move move : moves) {
    int score = move.is_capture() ? MoveHistory::kMost + worth_of(move.victim) : history.score(move);
    if (move.piece == first.piece && move.to == first.to) score = 2 * MoveHistory::kMost;
    int place = ordered.size();
    for (ordered.add(move); place > 0 && scores[place - 1] < score; --place) {
      scores[place] = scores[place - 1];
      std::swap(ordered[place], ordered[place - 1]);
    }
    scores[place] = score;
  }
  return ordered;
}

}  // namespace antibase::jungle
