// Compares one position's stored values with the values that follow from its moves.
#pragma once

#include <optional>

#include "core/legal_moves.h"
#include "probe/prober.h"

namespace antibase::generator {

struct Values {
  probe::Dtz dtz;
  probe::Dtw dtw;
};

// Its functions throw MissingAnswer if a file that they need cannot be used. The store must outlive it.
class ValueCheck {
 public:
  ValueCheck(probe::TableStore& store, const probe::TableId& table);

  bool has_dtz() const { return has_dtz_; }
  bool has_dtw() const { return has_dtw_; }
  bool is_partial() const { return spawn_limit_ != probe::kNoSpawnLimit; }

  // The values that the files store. If the dtz is not stored, as for a win, it is given as 1 if it is within the
  // fifty-move rule, and otherwise as 101.
  Values stored(const Position& position);

  // The same, with a win's dtz found by search.
  Values probed(const Position& position);

  // `after_quiet_move` gives the values that a move leads to, if it is not a zeroing one.
  template <class AfterQuietMove>
  Values from_moves(const Position& position, const AfterQuietMove& after_quiet_move) {
    const MoveList moves = legal_moves(position);
    const Result result = moves.empty() ? game_end(position).value_or(GameEnd{}).result : Result::kLoss;
    Values best{{result, 0}, {result, 0}};
    for (const Move move : moves) {
      const Values values =
          position.is_zeroing(move) ? of_zeroing_move(position.after(move)) : one_ply_earlier(after_quiet_move(move));
      best = {probe::better(best.dtz, values.dtz), probe::better(best.dtw, values.dtw)};
    }
    return best;
  }

  // Throws WrongValue if the values disagree. A partial table may claim less than its moves give, since its
  // dependencies may have been replaced by tables that decide more.
  void compare(const Position& position, const Values& stored, const Values& proved) const;

 private:
  static Values one_ply_earlier(const Values& after) {
    return {after.dtz.one_ply_earlier(), after.dtw.one_ply_earlier()};
  }
  Values of_zeroing_move(const Position& after);

  template <class Value>
  Value value_of(const probe::Expected<probe::Finding<Value>>& answer) const {
    const probe::Finding<Value> found = store_.require(answer);
    return found.is_partial && !is_partial()
               ? store_.require(probe::Expected<Value>(probe::Failure{probe::Fault::kUndecided}))
               : found.value;
  }

  template <probe::Metric Measure>
  bool bears_out(probe::Distance<Measure> proved, probe::Distance<Measure> stored) const {
    if (!is_partial()) return proved == stored;
    return stored.result == Result::kDraw || (proved.result == stored.result && proved.plies <= stored.plies);
  }

  probe::TableStore& store_;
  probe::TableId table_;
  int spawn_limit_;
  bool has_dtz_;
  bool has_dtw_;
};

}  // namespace antibase::generator
