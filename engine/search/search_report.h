// The input and output of a search: its limits, its reports, and the listener that receives them.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/move.h"
#include "engine/evaluation/score.h"
#include "system/deadline.h"

namespace antibase::engine {

// A search ends at the first limit that it meets.
struct SearchLimits {
  // The clock of the side to move. The increment is added after the move.
  std::optional<system::Milliseconds> remaining{};
  system::Milliseconds increment{0};
  int moves_to_go = 0;  // until more time is given, or 0 if none will be

  std::optional<system::Milliseconds> move_time{};
  std::optional<int> depth{};
  std::optional<std::uint64_t> nodes{};
  std::optional<int> mate_in{};  // in moves, not plies

  // If either is set, the answer is held back until the search is stopped, or until the ponder hit.
  bool infinite = false;
  bool ponder = false;

  // Restricts the search to these moves. If none of them is legal, or there are none, all legal moves are searched.
  std::vector<Move> moves{};

  bool is_timed() const { return remaining || move_time; }
  bool ends_by_itself() const { return !infinite && !ponder && (is_timed() || depth || nodes || mate_in); }
};

struct ScoredLine {
  Score score = 0;
  std::vector<Move> moves;
  bool certain = false;  // the tables or a stored proof give its result

  // The search was stopped when it had shown only that the move is at least this good.
  bool is_lower_bound = false;
};

struct SearchReport {
  int depth = 0;
  int selective_depth = 0;
  std::uint64_t nodes = 0;
  std::uint64_t table_hits = 0;
  int hash_thousandths = 0;
  system::Milliseconds elapsed{0};

  // The best line comes first. It is empty only if the root has no legal move.
  std::vector<ScoredLine> lines;
};

// These are called from the search's threads, one call at a time. They must not throw or call the engine. Any of them
// may be empty.
struct SearchListener {
  std::function<void(const SearchReport&)> on_progress{};
  std::function<void(const std::string&)> on_notice{};  // warnings, such as of a damaged table

  // Called exactly once, after all the others.
  std::function<void(const SearchReport&)> on_answer{};

  // Says that the move is from the book, or which tables have been built. It is called just before the answer.
  std::function<void(const std::string&)> on_info{};
};

}  // namespace antibase::engine
