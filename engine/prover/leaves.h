// The positions that need no search: finished games, and those that the tables hold. For one thread.
#pragma once

#include <map>
#include <optional>

#include "engine/prover/proof_goal.h"
#include "probe/tablebase.h"

namespace antibase {

struct Leaf {
  // For the attacker, without the fifty-move rule, and with it.
  bool wins_without_clock = false;
  bool wins = false;

  // Of a win, at most. Just after a zeroing move it is not looked up.
  int dtz = 0;
};

class Leaves {
 public:
  // `tables` may be null.
  explicit Leaves(Tables* tables) : tables_(tables) {}

  // Both throw MissingAnswer if a file cannot be used.
  std::optional<Leaf> find(const ProofGoal& goal, const Position& position);
  std::optional<Leaf> find_in_tables(const ProofGoal& goal, const Position& position) {
    return tables_ != nullptr && count(position.men()) <= kMostMen ? probe(goal, position) : std::nullopt;
  }

  // In the largest table of any board that it has met.
  int most_men_seen() const;

 private:
  std::optional<Leaf> probe(const ProofGoal& goal, const Position& position);

  Tables* tables_;
  std::map<std::pair<const Rules*, Board>, int> most_men_;
};

}  // namespace antibase
