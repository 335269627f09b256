// Finds a win in the tables that avoids a draw by repetition. The tables ignore the game's history, so their best line
// may pass through a position that has already occurred twice. Such positions are called forbidden here. Not
// thread-safe.
#pragma once

#include <atomic>
#include <span>
#include <unordered_map>
#include <vector>

#include "probe/verdict.h"

namespace antibase::engine {

class RepetitionFreeWinFinder {
 public:
  // The tables must give a win for the side to move in the game's last position. All three arguments must outlive it.
  RepetitionFreeWinFinder(probe::TableStore& store, std::span<const Position> game, const std::atomic<bool>& stop);

  // Whether the shortest win by this metric is sure to avoid the forbidden positions. The distance falls with every
  // move, so that is so if none of them has a smaller distance than the root.
  bool is_clear(probe::Metric metric);

  // The move that soonest forces a zeroing move or the end while it avoids the forbidden positions. Null if none does
  // so within the fifty-move rule.
  const probe::RankedMove* best_of(std::span<const probe::RankedMove> moves);

  // Whether it was stopped, lacked a table or ran out of memory. If so, a null from `best_of` proves nothing.
  bool gave_up() const;

  // If so, a null from `best_of` means only that the tables know of no such win.
  bool met_partial_table() const { return met_partial_table_; }

 private:
  // What is known of the plies that a position needs to win.
  struct DistanceBounds {
    int too_few = -1;
    int enough = kFiftyMovePlies + 1;
  };

  bool wins_within(const Position& position, int plies);
  bool some_move_wins(const Position& position, int plies);
  bool every_move_loses(const Position& position, int plies);

  // If the table is missing, any value will do, since the search then gives up. A position that a partial table leaves
  // open reads as a draw or as too long a win, so the search avoids it.
  template <class Value>
  Value value_or_give_up(const probe::Expected<probe::Finding<Value>>& answer) {
    lacked_table_ |= !answer;
    met_partial_table_ |= answer && answer->is_partial;
    return answer ? answer->value : Value{};
  }

  probe::TableStore& store_;
  bool lacked_table_ = false;
  bool met_partial_table_ = false;
  const Position& root_;
  const std::atomic<bool>& stop_;
  std::vector<Position> forbidden_;
  int least_forbidden_dtz_ = kFiftyMovePlies + 1;
  std::unordered_map<std::uint64_t, DistanceBounds> known_;
};

}  // namespace antibase::engine
