// Makes a file of data/costs from nothing, by rounds of proof searches and stochastic gradient descent.
#pragma once

#include <functional>
#include <memory>

#include "engine/prover/cost_network.h"
#include "probe/tablebase.h"

namespace antibase {

// `on_round` is given each round's number, and the error of the costs of its new positions, in doublings.
std::unique_ptr<CostWeights> fit_costs(int family, int rounds, Tables& tables,
                                       const std::function<void(int round, double error)>& on_round);

}  // namespace antibase
