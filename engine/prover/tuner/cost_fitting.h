// Trains the cost network from random weights, by rounds of small proof searches and stochastic gradient descent. Some
// of its positions come from the engine's games, so the result changes when the engine does.
//
// The files of data/costs were made by these arguments to antibase-tune. The times are for one core.
// - antichess.txt: `costs antichess 1600 TABLES_TO_4_MEN`, in 24 minutes.
// - losers.txt: `costs losers 300`, in 5 minutes.
// - mit2007.txt: `costs mit2007 300`, in 6 minutes.
#pragma once

#include <functional>
#include <memory>

#include "engine/prover/cost_network.h"
#include "probe/tablebase.h"

namespace antibase::engine {

// `on_round` is called with each round's number, and the root mean squared error of the logarithmic costs of its new
// samples.
std::unique_ptr<CostWeights> fit_costs(int family, int rounds, probe::Tablebase& tables,
                                       const std::function<void(int round, double error)>& on_round);

}  // namespace antibase::engine
