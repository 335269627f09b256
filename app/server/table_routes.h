// The routes that read the tables. Thread-safe.
#pragma once

#include "app/commands/probe_answer.h"
#include "app/server/api.h"
#include "app/settings.h"

namespace antibase {

class TableRoutes {
 public:
  explicit TableRoutes(const Settings& settings) : settings_(settings), store_({settings.folder()}, cache_bytes()) {}

  // In the shape of Lichess's.
  Json probe(const Position& position);
  Json mainline(const Position& start);

  // A probe, with what the page shows beside it.
  Json explore(const Position& position);

  // The result with the man of that square on each of the others.
  Json map(const Position& position, const std::string& square);

 private:
  ProbeAnswer answer_for(const Position& position);

  const Settings& settings_;
  TableStore store_;
};

}  // namespace antibase
