// Remembers what the server's searches have lately proved, so that a review never contradicts them. Thread-safe.
#pragma once

#include <map>
#include <mutex>

#include "analysis/live_analysis.h"
#include "analysis/proved_result.h"

namespace antibase::app {

// Each `game` ends with the position in question. One in which a repetition could matter is neither added nor found.
class ProvedPositions {
 public:
  explicit ProvedPositions(probe::Tablebase& tables) : tables_(tables) {}

  void add(std::span<const Position> game, analysis::ProvedResult proved);
  void add(std::span<const Position> game, const analysis::LiveFindings& findings);

  // It asks the tables and the stored proofs too.
  std::optional<analysis::ProvedResult> find(std::span<const Position> game);

 private:
  probe::Tablebase& tables_;
  std::mutex mutex_;
  std::map<std::string, analysis::ProvedResult> results_;
};

}  // namespace antibase::app
