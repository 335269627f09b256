// Recognises the terminal nodes of a proof search: finished games, dead positions, and positions in the tables.
#pragma once

#include <map>
#include <optional>

#include "engine/prover/proof_goal.h"
#include "probe/tablebase.h"

namespace antibase::engine {

struct Leaf {
  // Whether the attacker wins if the fifty-move rule is ignored, and whether it wins under that rule.
  bool wins_without_clock = false;
  bool wins = false;

  // An upper bound on the dtz of a win. Just after a zeroing move any win is in time, so the dtz is not probed, and
  // this is the greatest possible.
  int dtz = 0;
};

// Not thread-safe: each search thread has its own.
class Leaves {
 public:
  // `tables` may be null, and is not owned.
  explicit Leaves(probe::Tablebase* tables) : tables_(tables) {}

  // Both return nothing if the position needs a search, and throw MissingAnswer if a table's file cannot be used.
  // `find_in_tables` is quicker, since it skips the test for a finished game.
  std::optional<Leaf> find(const ProofGoal& goal, const Position& position);
  std::optional<Leaf> find_in_tables(const ProofGoal& goal, const Position& position) {
    return tables_ != nullptr && count(position.men()) <= probe::kMostMen ? probe(goal, position) : std::nullopt;
  }

  // The most men in a table of any board that it has looked at.
  int most_men_seen() const;

 private:
  std::optional<Leaf> probe(const ProofGoal& goal, const Position& position);

  probe::Tablebase* tables_;
  std::map<std::pair<const Rules*, Board>, int> most_men_;
};

}  // namespace antibase::engine
