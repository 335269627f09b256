// The choice of a move at the root by the tables, for the game's own clock and history.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "engine/search/search_report.h"
#include "probe/verdict.h"

namespace antibase {

class TableMoveChoice {
 public:
  // kToTheEnd continues each won or lost line with the best play in the tables, which takes more probes.
  enum class LineLength : std::uint8_t { kOneMove, kToTheEnd };

  // Ranks those of the root's moves that are `allowed`, of which there must be one.
  TableMoveChoice(TableStore& store, std::span<const Position> game, std::span<const Move> allowed, Score contempt);

  // Why the tables do not know everything.
  const Failure& failure() const { return failure_; }
  std::uint64_t hits() const { return hits_; }

  // Whether no search could do better.
  bool is_settled() const;

  // The moves that the tables do not show to be worse than another.
  std::vector<Move> candidates() const;

  // Chooses with more care among the best moves of a settled position. In a win it finds one that the history cannot
  // spoil. Otherwise it finds the one that leaves the other side most ways to go wrong.
  void refine(const std::atomic<bool>& stop);

  // The best first. Without `to_the_end`, each is one move long.
  std::vector<ScoredLine> lines(int number, LineLength length) const;

 private:
  const Position& root() const { return game_.back(); }
  std::span<RankedMove> best_moves();
  void choose_win(const std::atomic<bool>& stop);
  void choose_trap(const std::atomic<bool>& stop);
  int wrong_replies(const RankedMove& move);
  Score score_of(const RankedMove& move) const;

  TableStore& store_;
  std::span<const Position> game_;
  Score contempt_;
  Failure failure_;
  std::vector<RankedMove> moves_;
  std::uint64_t hits_ = 0;
};

}  // namespace antibase
