// Random positions for the rounds of a match to start from, of which the engine finds none clearly decided.
#pragma once

#include <cstdint>
#include <optional>

#include "core/input_error.h"
#include "core/position.h"
#include "core/random_layout.h"

namespace antibase::analysis {

struct MenRange {
  int least = 0;
  int most = 0;
};

struct NoRandomStart : InputError {
  using InputError::InputError;
};

struct RandomOpenings {
  const Rules* rules;
  Board board;

  // Each round adds these holes and power-ups to the board, in other places.
  LayoutPairs pairs;

  // If it is set, a round starts from an ending with so many men. Otherwise it starts after `plies` random moves.
  std::optional<MenRange> ending_men;
  int plies;

  std::uint64_t seed;

  // The same for the same seed and round. Any thread may call it. Throws NoRandomStart, or InputError if the pairs do
  // not fit.
  Position start_of(int round) const;
};

}  // namespace antibase::analysis
