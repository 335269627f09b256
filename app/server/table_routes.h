// The routes that read the tables and the proofs. Thread-safe.
#pragma once

#include <set>

#include "app/server/api.h"
#include "app/settings.h"
#include "app/wording/answer.h"

namespace antibase {

class TableRoutes {
 public:
  explicit TableRoutes(const Settings& settings) : settings_(settings), tables_(settings.folders(), cache_bytes()) {}

  // Unlike a probe's, its verdict counts a repetition that is at hand.
  ProbeAnswer answer_in_game(std::span<const Position> game);

  // In the shape of Lichess's.
  Json probe(std::span<const Position> game);
  Json mainline(const Position& start);

  // A probe, with what the page shows beside it.
  Json explore(std::span<const Position> game);

  // The result with the man of that square on each of the others.
  Json map(const Position& position, const std::string& square);

  // Those that a probe or its best line runs into.
  std::set<FileId> damaged_files(const Position& position);

 private:
  ProbeAnswer answer_for(std::span<const Position> game);
  std::vector<Move> line_from(const Position& position, const ProbeAnswer& answer);

  const Settings& settings_;
  Tables tables_;
  TableStore& store_ = tables_.store();
};

}  // namespace antibase
