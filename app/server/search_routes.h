// The routes that search: the live analysis of one position, and a longer proof of one. Thread-safe.
#pragma once

#include "analysis/explorer.h"
#include "app/server/serve.h"
#include "app/server/task.h"
#include "core/words.h"

namespace antibase {

class SearchRoutes {
 public:
  SearchRoutes(const Settings& settings, const ServeOptions& options, Explorer& explorer)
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
  Explorer& explorer_;
  Analyst analyst_;
  Analyst proof_analyst_;

  // Last, so that they end before anything that they use.
  TaskThread analyses_;
  TaskThread proofs_;
};

}  // namespace antibase
