// Makes training samples for the cost network, from seeded proof searches.
#pragma once

#include <vector>

#include "core/random_position.h"
#include "engine/prover/proof_search.h"

namespace antibase::engine {

struct CostSample {
  // The targets are the cost for each output of the network, and then the shortfall for each. The shortfall is how far
  // the engine's evaluation is from a clear win.
  static constexpr int kTargets = 2 * CostWeights::kOutputs;
  static constexpr float kNoTarget = -1;

  // Costs are clamped to this, so as a target it means this much or more.
  static constexpr float kGreatestCost = 24;

  std::array<Bitboard, 4> contents;
  CostFeatures features;
  std::array<float, kTargets> targets;
};

// Returns at least `number` samples under the family's rule sets. `weights` must not include CostWeights::kFlattening.
std::vector<CostSample> cost_samples(int family, const CostWeights& weights, probe::Tablebase& tables,
                                     std::uint64_t seed, std::size_t number);

}  // namespace antibase::engine
