// What one proof search is to show: that the attacker wins a game, with its clock and its history.
#pragma once

#include <algorithm>
#include <cstdint>
#include <span>
#include <vector>

#include "core/outcome.h"

namespace antibase {

class ProofGoal {
 public:
  // `repeated` and `clear_dtz` are as probe/proofs/proved_analysis.h gives them.
  ProofGoal(const Position& root, Color attacker, std::vector<Position> repeated = {}, int clear_dtz = kFiftyMovePlies)
      : root_(root), attacker_(attacker), repeated_(std::move(repeated)), clear_dtz_(clear_dtz) {
    salt_ = ((2 * static_cast<std::uint64_t>(&root.rules() - kRuleSets.data())) + attacker + 1) * 0x9E3779B97F4A7C15;
    for (const Position& position : repeated_) history_salt_ += position.hash();
  }

  const Position& root() const { return root_; }
  Color attacker() const { return attacker_; }
  Result result_of_win(const Position& position) const {
    return position.turn() == attacker_ ? Result::kWin : Result::kLoss;
  }

  // Whether play from here, a position that the root leads to, can still come to one of the repeated positions.
  bool is_under_history(const Position& position) const {
    return !repeated_.empty() && last_zeroing_ply(position) == last_zeroing_ply(root_);
  }

  bool is_drawn_by_history(const Position& position) const {
    return is_under_history(position) &&
           std::ranges::any_of(repeated_, [&](const Position& earlier) { return earlier.repeats(position); });
  }

  // The greatest dtz with which a win from a table or a stored proof holds here.
  int most_dtz(const Position& position) const {
    return std::min(kFiftyMovePlies - position.halfmove_clock(),
                    is_under_history(position) ? clear_dtz_ : kFiftyMovePlies);
  }

  // What holds for one key holds in every search that has that key.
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

}  // namespace antibase
