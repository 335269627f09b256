// The routes of the live analysis of one position. Thread-safe.
#pragma once

#include "analysis/explorer.h"
#include "app/server/proved_positions.h"
#include "app/server/task.h"
#include "core/words.h"

namespace antibase::app {

class SearchRoutes {
 public:
  SearchRoutes(const Settings& settings, analysis::Explorer& explorer, ProvedPositions& proved)
      : explorer_(explorer), proved_(proved), analyst_(analyst_for(settings)), analyses_(settings) {}

  // `steps` is the rest of the path after /api/analysis.
  Json route(Words steps, const Request& request);

 private:
  Json start(std::vector<Position> game);

  analysis::Explorer& explorer_;
  ProvedPositions& proved_;
  analysis::Analyst analyst_;

  // Declared last, so that the thread is joined before the members that it uses are destroyed.
  TaskThread analyses_;
};

}  // namespace antibase::app
