// The routes that read the tables and the proofs. Thread-safe.
#pragma once

#include <set>

#include "analysis/explorer.h"
#include "app/server/api.h"
#include "app/settings.h"

namespace antibase::app {

class TableRoutes {
 public:
  TableRoutes(const Settings& settings, analysis::Explorer& explorer) : settings_(settings), explorer_(explorer) {}

  // In the shape of Lichess's.
  Json probe(std::span<const Position> game);
  Json mainline(const Position& start);

  // A probe, with what the page shows beside it.
  Json explore(std::span<const Position> game);

  // The result with the man of that square on each of the others.
  Json map(const Position& position, const std::string& square);

 private:
  const Settings& settings_;
  analysis::Explorer& explorer_;
  probe::TableStore& store_ = explorer_.tables().store();
};

}  // namespace antibase::app
