// Lets another part of the program decide where a Prover searches. analysis/proving/ guides long proofs in this way.
#pragma once

#include "engine/prover/landmarks.h"

namespace antibase::engine {

// It is called only on the thread that called Prover::prove.
class SearchGuide {
 public:
  SearchGuide() = default;
  virtual ~SearchGuide() = default;
  SearchGuide(const SearchGuide&) = delete;
  SearchGuide& operator=(const SearchGuide&) = delete;

  // Searches in place of SearchTeam::search, and returns the root's state.
  virtual NodeState search(const ProofGoal& goal, const ProofSearchLimits& limits) = 0;

  // Returns how many times as much search the side to move should have as the other. `odds` is what the proof numbers
  // suggest.
  virtual double odds_of_mover(double odds) = 0;

  // Whether the stored proofs have changed since the last call.
  virtual bool take_news_of_proofs() = 0;

  // Whether other processes are still at work on this proof. Only the last to stop saves its node table.
  virtual bool has_company() const = 0;
};

}  // namespace antibase::engine
