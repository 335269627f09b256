// The non-capturing moves of one pawn: its single step and its double step.
#pragma once

#include <array>

#include "core/attacks.h"

namespace antibase::generator {

struct PawnStep {
  Square to = kNoSquare;
  Square crossed = kNoSquare;  // the square that a double step passes over

  bool is_double() const { return crossed != kNoSquare; }
  Bitboard path() const { return bit(to) | (is_double() ? bit(crossed) : 0); }
};

class PawnSteps {
 public:
  PawnSteps(Color color, Square from, Bitboard blockers) {
    const Square one = from + pawn_step(color);
    if (contains(blockers, one)) return;
    steps_[size_++] = {one};
    if (relative_rank(color, rank_of(from)) == 1 && !contains(blockers, one + pawn_step(color)))
      steps_[size_++] = {one + pawn_step(color), one};
  }

  const PawnStep* begin() const { return steps_.data(); }
  const PawnStep* end() const { return steps_.data() + size_; }

 private:
  std::array<PawnStep, 2> steps_;
  int size_ = 0;
};

}  // namespace antibase::generator
