// Seeded proof searches, as positions to learn the cost of a proof from.
#pragma once

#include <vector>

#include "core/random_position.h"
#include "engine/prover/proof_search.h"

namespace antibase {

struct CostSample {
  // For each output of the network its cost, and then for each how far the engine's evaluation is from a plain win.
  static constexpr int kTargets = 2 * CostWeights::kOutputs;
  static constexpr float kNoTarget = -1;

  // It stands for any greater cost too.
  static constexpr float kGreatestCost = 24;

  std::array<Bitboard, 4> contents;
  CostFeatures features;
  std::array<float, kTargets> targets;
};

// At least this many, under the family's rule sets. The weights must give costs that are not flattened.
std::vector<CostSample> cost_samples(int family, const CostWeights& weights, Tables& tables, std::uint64_t seed,
                                     std::size_t number);

}  // namespace antibase
