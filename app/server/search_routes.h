// The routes that search: the live analysis of one position, and a longer proof of one. Thread-safe.
#pragma once

#include "analysis/explorer.h"
#include "app/server/serve.h"
#include "app/server/task.h"
#include "core/words.h"

namespace antibase::app {

class SearchRoutes {
 public:
  SearchRoutes(const Settings& settings, const ServeOptions& options, analysis::Explorer& explorer)
      : options_(options),
        explorer_(explorer),
        analyst_(analyst_for(settings)),
        proof_analyst_(analyst_for(settings)),
        analyses_(settings),
        proofs_(settings) {}

  // `steps` is the rest of the path after /api, and starts with "analysis" or "proof".
  Json route(Words steps, const Request& request);

 private:
  Json start_analysis(std::vector<Position> game);
  Json start_proof(const Position& position, bool keep);
  bool prove(Task& task, const Position& position, bool keep, std::uint64_t memory_bytes);

  const ServeOptions& options_;
  analysis::Explorer& explorer_;
  analysis::Analyst analyst_;
  analysis::Analyst proof_analyst_;

  // Declared last, so that the threads are joined before the members that they use are destroyed.
  TaskThread analyses_;
  TaskThread proofs_;
};

}  // namespace antibase::app
