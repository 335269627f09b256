// Finds a table win that steers clear of the positions that the game has already had twice.
#pragma once

#include <atomic>
#include <span>
#include <unordered_map>
#include <vector>

#include "probe/verdict.h"

namespace antibase {

class RepetitionFreeWinFinder {
 public:
  // The side to move in the game's last position wins it, history aside.
  RepetitionFreeWinFinder(TableStore& store, std::span<const Position> game, const std::atomic<bool>& stop);

  // Whether the shortest win by this measure, which never comes back to a longer one, meets none of them.
  bool is_clear(Metric metric);

  // The move that soonest forces a zeroing move or the end, or null if none does so in time.
  const RankedMove* best_of(std::span<const RankedMove> moves);

  // Whether it was stopped, lacked a table or ran out of room, so that a null says nothing.
  bool gave_up() const;

  // A null then says only that the tables know no way.
  bool met_partial_table() const { return met_partial_table_; }

 private:
  // The bounds known on a position's distance.
  struct DistanceBounds {
    int too_few = -1;
    int enough = kFiftyMovePlies + 1;
  };

  bool wins_within(const Position& position, int plies);
  bool some_move_wins(const Position& position, int plies);
  bool every_move_loses(const Position& position, int plies);

  // Any value will do for one that is not known, since the search then gives up. What a partial table leaves open reads
  // as a draw or as too long a win, so the search keeps clear of it.
  template <class Value>
  Value value_or_give_up(const Expected<Finding<Value>>& answer) {
    lacked_table_ |= !answer;
    met_partial_table_ |= answer && answer->is_partial;
    return answer ? answer->value : Value{};
  }

  TableStore& store_;
  bool lacked_table_ = false;
  bool met_partial_table_ = false;
  const Position& root_;
  const std::atomic<bool>& stop_;
  std::vector<Position> forbidden_;
  int least_forbidden_dtz_ = kFiftyMovePlies + 1;
  std::unordered_map<std::uint64_t, DistanceBounds> known_;
};

}  // namespace antibase
