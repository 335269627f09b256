// Plays seeded games of the engine against itself, and turns them into training samples. A sample's label is the exact
// result where the tables or the search prove one, and else a blend of its own score and those that followed.
#pragma once

#include <cstdint>
#include <vector>

#include "core/random_position.h"
#include "engine/evaluation/evaluation.h"
#include "engine/search/hash_table.h"
#include "engine/search/search_tables.h"

namespace antibase::engine {

struct Sample {
  Position position;
  float target;              // the share of a point that the side to move should expect
  Move best_move = kNoMove;  // unset if there is no move for the policy to learn
};

struct SelfPlayGame {
  std::vector<Sample> samples;
  bool drawn = false;
};

struct SelfPlaySetup {
  int family = 0;
  const Weights* weights = nullptr;
  std::uint64_t nodes_a_move = 0;
  SearchTables* tables = nullptr;  // may be null
};

// A random opening or ending under one of the family's rule sets, on a plain or a random board.
Position random_start(int family, Random& random);

// Plays the games whose seeds start at `first_seed`. The result does not depend on the number of threads.
std::vector<SelfPlayGame> play_games(const SelfPlaySetup& setup, std::uint64_t first_seed, int games, int threads);

// The share of a point that a score expects. It uses only arithmetic that rounds the same way on every machine.
float expected_points(float score);

}  // namespace antibase::engine
