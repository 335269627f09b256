// What a search is asked to do, and what it answers.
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

namespace antibase {

// It ends at the first limit that it meets.
struct SearchLimits {
  // The mover's clock. The increment comes after the move.
  std::optional<Milliseconds> remaining{};
  Milliseconds increment{0};
  int moves_to_go = 0;  // until more time is given, or 0 if none will be

  std::optional<Milliseconds> move_time{};
  std::optional<int> depth{};
  std::optional<std::uint64_t> nodes{};
  std::optional<int> mate_in{};  // moves

  // With either, the answer waits for a stop, or for the ponder hit.
  bool infinite = false;
  bool ponder = false;

  // If there are any, it chooses among these.
  std::vector<Move> moves{};

  bool is_timed() const { return remaining || move_time; }
  bool ends_by_itself() const { return !infinite && !ponder && (is_timed() || depth || nodes || mate_in); }
};

struct ScoredLine {
  Score score = 0;
  std::vector<Move> moves;
  bool certain = false;  // the tables give its result

  // The search was stopped when it had shown only that the move is at least this good.
  bool is_lower_bound = false;
};

struct SearchReport {
  int depth = 0;
  int selective_depth = 0;
  std::uint64_t nodes = 0;
  std::uint64_t table_hits = 0;
  int hash_thousandths = 0;
  Milliseconds elapsed{0};

  // The best first. There is none only if the game is over.
  std::vector<ScoredLine> lines;
};

// Called from the search's threads, one call at a time. None may throw or call the engine, and any may be empty.
struct SearchListener {
  std::function<void(const SearchReport&)> on_progress{};
  std::function<void(const std::string&)> on_notice{};

  // Exactly once, and last.
  std::function<void(const SearchReport&)> on_answer{};

  // Of a move from the book, and of the tables that have been built. It comes just before the answer.
  std::function<void(const std::string&)> on_info{};
};

}  // namespace antibase
