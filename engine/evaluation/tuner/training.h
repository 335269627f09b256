// Makes the network's weights by rounds of self-play and fitting.
#pragma once

#include <functional>

#include "engine/evaluation/tuner/fitting.h"

namespace antibase {

struct Training {
  int family = 0;
  int games = 0;
  int threads = 1;
  const Weights* start = nullptr;  // or null, for random weights
  SearchTables* tables = nullptr;  // may be null

  // With these, it plays slower games of this many nodes a move, and changes the weights more gently.
  std::optional<std::uint64_t> refining_nodes{};
};

// It is told the games so far, the errors on that round's positions before they were learnt, and the new weights.
using TrainingListener = std::function<void(int games, const FitErrors& errors, const Weights& weights)>;

// The weights do not depend on the number of threads.
std::unique_ptr<Weights> train(const Training& training, const TrainingListener& on_round);

}  // namespace antibase
