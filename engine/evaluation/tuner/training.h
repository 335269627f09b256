// Trains the evaluation network by rounds of self-play and fitting.
//
// Each round plays 250 games, on plain and random boards, and then fits the weights. The games get 60 nodes a move at
// first, and 170 at the end. The weights are the same on any number of threads, but change with the search's
// parameters.
//
// The files of data/weights were made by antibase-tune with wdl tables to 4 men, each in two runs. The second run has
// `from=FILE refine=400`. The times are for one core at 2.6 GHz.
// - antichess.bin: 400000 games and then 150000, in 78 and 67 minutes.
// - mit2007.bin: 180000 games and then 110000, in 47 and 58 minutes.
// - losers.bin: 100000 games, starting from the first run of mit2007.bin, and then 110000, in 26 and 62 minutes.
#pragma once

#include <functional>

#include "engine/evaluation/tuner/fitting.h"

namespace antibase::engine {

struct Training {
  int family = 0;
  int games = 0;
  int threads = 1;
  const Weights* start = nullptr;  // or null, for random weights
  SearchTables* tables = nullptr;  // may be null

  // If set, the run refines good weights: it plays slower games of this many nodes a move, with a lower learning rate.
  std::optional<std::uint64_t> refining_nodes{};
};

// Called after each round, with the number of games so far, the errors on the round's samples before they were trained
// on, and the new weights.
using TrainingListener = std::function<void(int games, const FitErrors& errors, const Weights& weights)>;

// The weights do not depend on the number of threads.
std::unique_ptr<Weights> train(const Training& training, const TrainingListener& on_round);

}  // namespace antibase::engine
