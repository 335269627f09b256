// The moves of a long proof's positions, with all that is known of each: from the shared tree, from this worker's node
// table and from the stored proofs. It is for one side's win. Not thread-safe.
#pragma once

#include <span>

#include "analysis/proving/shared_tree.h"
#include "engine/prover/prover.h"

namespace antibase::analysis {

// From the root. As in the proof search, a move and the forced captures after it are one step.
using ProofLine = std::vector<Position>;

struct Branch {
  // A branch is blocked if it repeats a position of the line, or runs out the clock.
  enum State : std::uint8_t { kOpen, kWon, kBlocked, kDisproved };

  Move move;
  State state = kOpen;
  std::uint64_t key = 0;
  float proof_number = 1;
  double work = 0;

  // The parent's dtz if it plays this move.
  int dtz = 0;

  // It is won by a search, and no stored proof has it yet.
  bool is_unsaved = false;
};

class TreeView {
 public:
  // The prover and the tree must outlive it.
  TreeView(engine::ProofGoal goal, engine::Prover& prover, const SharedTree& tree)
      : goal_(std::move(goal)), prover_(prover), tree_(tree) {}

  const engine::ProofGoal& goal() const { return goal_; }
  bool attacks(const Position& position) const { return position.turn() == goal_.attacker(); }

  // The work on the root.
  double work() const;

  // The branches of the line's last position. Throws MissingAnswer if a table's file cannot be used.
  std::vector<Branch> branches_of(const ProofLine& line);

  // The state that follows from a position's branches. It has no work.
  engine::NodeState state_from(const Position& position, std::span<const Branch> branches) const;

  // Whether the node table or a stored proof settles some position of the line.
  bool is_settled(const ProofLine& line);

  // Call it when the stored proofs may have changed.
  void forget_claims() { claims_.clear(); }

 private:
  void look_in_proofs(const Position& position, std::uint64_t key, engine::NodeState& state);
  bool is_blocked(const ProofLine& line, const engine::Child& child) const;

  const engine::ProofGoal goal_;
  engine::Prover& prover_;
  const SharedTree& tree_;
  std::unordered_map<std::uint64_t, std::optional<probe::Claim>> claims_;
};

}  // namespace antibase::analysis
