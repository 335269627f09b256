// Seeded games of the engine against itself, as positions to learn from.
#pragma once

#include <cstdint>
#include <vector>

#include "core/random_position.h"
#include "engine/evaluation/evaluation.h"

namespace antibase {

struct Sample {
  Position position;
  float target;  // the share of a point that the side to move should expect
};

struct SelfPlayGame {
  std::vector<Sample> samples;
  bool drawn = false;
};

// An opening or an ending under one of the family's rule sets, on a plain or a random board.
Position random_start(int family, Random& random);

// The games with the seeds from `first_seed` on, under the family's rule sets, on plain and random boards. They do not
// depend on the number of threads.
std::vector<SelfPlayGame> play_games(int family, const Weights& weights, std::uint64_t first_seed, int games,
                                     std::uint64_t nodes_a_move, int threads);

// The share of a point that a score expects. It uses only arithmetic that rounds alike on every machine.
float expectation(float score);

}  // namespace antibase
