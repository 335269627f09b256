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

  // These two answer in the format of Lichess's tablebase API.
  Json probe(std::span<const Position> game);
  Json mainline(const Position& start);

  // Returns a probe's answer, with the extra fields that the page shows, such as the best line and the statistics.
  Json explore(std::span<const Position> game);

  // Returns the result for each square that the man on `square` could stand on. Throws InputError if no man is there.
  Json map(const Position& position, const std::string& square);

 private:
  const Settings& settings_;
  analysis::Explorer& explorer_;
  probe::TableStore& store_ = explorer_.tables().store();
};

}  // namespace antibase::app
