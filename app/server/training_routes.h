// The routes that set and judge exercises. The browser holds an exercise's moves, so the server keeps nothing that a
// restart could lose. Thread-safe.
#pragma once

#include "analysis/explorer.h"
#include "app/server/task.h"
#include "core/words.h"

namespace antibase::app {

class TrainingRoutes {
 public:
  TrainingRoutes(const Settings& settings, analysis::Explorer& explorer)
      : settings_(settings), explorer_(explorer), analyst_(analyst_for(settings)) {}

  // `steps` is the rest of the path after /api/training.
  Json route(Words steps, const Request& request);

 private:
  Json draw(const Request& request);
  Json play(const Request& request);

  const Settings& settings_;
  analysis::Explorer& explorer_;

  // Guards the analyst, whose prover remembers the exercise from one request to the next.
  std::mutex mutex_;
  analysis::Analyst analyst_;
};

}  // namespace antibase::app
