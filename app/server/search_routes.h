// The routes that search: the live analysis of one position, and a longer proof of one. Thread-safe.
#pragma once

#include "analysis/analyst.h"
#include "app/commands/commands.h"
#include "app/server/table_routes.h"
#include "core/words.h"

namespace antibase {

class SearchRoutes {
 public:
  SearchRoutes(const Settings& settings, const ServeOptions& options, TableRoutes& tables)
      : options_(options),
        tables_(tables),
        analyst_(settings),
        proof_analyst_(settings),
        analyses_(settings),
        proofs_(settings) {}

  // `steps` is the rest of the path after /api, and starts with "analysis" or "proof".
  Json route(Words steps, const Request& request);

 private:
  Json start_analysis(std::vector<Position> game);
  Json start_proof(const Position& position, bool keep);
  bool prove(Task& task, const Position& position, bool keep, std::uint64_t memory_bytes);

  const ServeOptions& options_;
  TableRoutes& tables_;
  Analyst analyst_;
  Analyst proof_analyst_;

  // Last, so that they end before anything that they use.
  TaskThread analyses_;
  TaskThread proofs_;
};

}  // namespace antibase
