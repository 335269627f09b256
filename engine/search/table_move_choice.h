// Chooses a move at the root from the tables, allowing for the game's halfmove clock and earlier positions.
// - In a win, it plays the quickest move to the end if the clock allows that, and else the quickest to a zeroing move.
//   If a position that has occurred twice could lie on the way, it finds the shortest win that avoids them all.
// - In a cursed win, it plays the quickest move to a zeroing move.
// - In a draw or a loss, it keeps the result, and leaves the opponent the most replies that give a result away. It
//   takes a loss within six plies only if there is no longer one.
// - If a table is missing or leaves the result open, it only narrows the moves for the search.
#pragma once

#include <atomic>
#include <span>
#include <vector>

#include "engine/search/search_report.h"
#include "probe/verdict.h"

namespace antibase::engine {

class TableMoveChoice {
 public:
  // kToTheEnd continues each won or lost line with the best play in the tables, which takes more probes.
  enum class LineLength : std::uint8_t { kOneMove, kToTheEnd };

  // Ranks the root's moves that are in `allowed`, which must not be empty. `store` and `game` must outlive it. A
  // missing or damaged table does not throw, and is reported by `failure`.
  TableMoveChoice(probe::TableStore& store, std::span<const Position> game, std::span<const Move> allowed,
                  Score contempt);

  // Why the tables could not give the root's value, if they could not.
  const probe::Failure& failure() const { return failure_; }
  std::uint64_t hits() const { return hits_; }

  // Whether the tables decide the move, so that no search could do better.
  bool is_settled() const;

  // The moves that the tables do not show to be worse than another.
  std::vector<Move> candidates() const;

  // Chooses more carefully among the best moves of a settled position. In a win, it finds a move that no repetition can
  // spoil. Otherwise it finds the move that leaves the other side the most ways to go wrong.
  void refine(const std::atomic<bool>& stop);

  // Returns up to `number` lines, the best first.
  std::vector<ScoredLine> lines(int number, LineLength length) const;

 private:
  const Position& root() const { return game_.back(); }
  std::span<probe::RankedMove> best_moves();
  void choose_win(const std::atomic<bool>& stop);
  void choose_trap(const std::atomic<bool>& stop);
  int wrong_replies(const probe::RankedMove& move);
  Score score_of(const probe::RankedMove& move) const;

  probe::TableStore& store_;
  std::span<const Position> game_;
  Score contempt_;
  probe::Failure failure_;
  std::vector<probe::RankedMove> moves_;
  std::uint64_t hits_ = 0;
};

}  // namespace antibase::engine
