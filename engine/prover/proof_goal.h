// What one proof search must show: that one side, the attacker, wins from a root, given the game's halfmove clock and
// earlier positions. The other side is the defender. A goal never changes, so threads may share it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/outcome.h"

namespace antibase::engine {

class ProofGoal {
 public:
  // `repeated` holds the positions that have occurred twice, and `clear_dtz` is the greatest dtz of a win that is sure
  // to avoid them. See `repeated_positions` and `dtz_clear_of` in probe/proofs/proved_analysis.h.
  ProofGoal(const Position& root, Color attacker, std::vector<Position> repeated = {}, int clear_dtz = kFiftyMovePlies)
      : root_(root), attacker_(attacker), repeated_(std::move(repeated)), clear_dtz_(clear_dtz) {
    salt_ = ((2 * static_cast<std::uint64_t>(&root.rules() - kRuleSets.data())) + attacker + 1) * 0x9E3779B97F4A7C15;
    for (const Position& position : repeated_) history_salt_ += position.hash();
  }

  const Position& root() const { return root_; }
  Color attacker() const { return attacker_; }

  // The result for the side to move in `position`, if the attacker wins.
  Result result_of_win(const Position& position) const {
    return position.turn() == attacker_ ? Result::kWin : Result::kLoss;
  }

  // Whether a repeated position can still recur from here, because no zeroing move has been played since the root.
  bool is_under_history(const Position& position) const {
    return !repeated_.empty() && last_zeroing_ply(position) == last_zeroing_ply(root_);
  }

  bool is_drawn_by_history(const Position& position) const {
    return is_under_history(position) &&
           std::ranges::any_of(repeated_, [&](const Position& earlier) { return earlier.repeats(position); });
  }

  // The greatest dtz for which a win from a table or a stored proof is valid in this position.
  int most_dtz(const Position& position) const {
    return std::min(kFiftyMovePlies - position.halfmove_clock(),
                    is_under_history(position) ? clear_dtz_ : kFiftyMovePlies);
  }

  // The key for the node table. It includes the rules, the attacker and any history that matters, so an entry is valid
  // for every goal that gives the same key.
  std::uint64_t key_of(const Position& position) const {
    return key_without_history(position) ^ (is_under_history(position) ? history_salt_ : 0);
  }
  std::uint64_t key_without_history(const Position& position) const { return position.hash() ^ salt_; }

 private:
  Position root_;
  Color attacker_;
  std::vector<Position> repeated_;
  int clear_dtz_;
  std::uint64_t salt_;
  std::uint64_t history_salt_ = 0;
};

}  // namespace antibase::engine
