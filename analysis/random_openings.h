// Random start positions for the rounds of a match. A short search rejects those that clearly favour one side.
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

  // The numbers of pairs of holes and power-ups to add to the board. Each round places them afresh.
  LayoutPairs pairs;

  // If this is set, a round starts from an ending whose number of men is in the range. Otherwise it starts after
  // `plies` random moves.
  std::optional<MenRange> ending_men;
  int plies;

  std::uint64_t seed;

  // Returns the round's start position, which depends only on these fields and the round. Thread-safe. Throws
  // NoRandomStart, or InputError if the pairs do not fit on the board.
  Position start_of(int round) const;
};

}  // namespace antibase::analysis
