// Turns a win that the search has found into claims, by playing it out. It takes only the attacker's moves from the
// search, and works out every result and dtz again from whole positions, so a wrong entry cannot make a false proof.
#pragma once

#include "engine/prover/claim_table.h"
#include "engine/prover/proof_search.h"

namespace antibase {

// The work that marks a node as proved in a stored proof, and keeps it in the table.
inline constexpr float kWorkOfStoredWin = 0x1p60F;

class ProofBuilder {
 public:
  // What the table has lost is searched again. The limit on nodes is for all such searches, and none may take more than
  // `nodes_for_a_search`, since a wrong entry could ask for a win that is not there.
  ProofBuilder(const ProofGoal& goal, ProofSearch& search, NodeTable& table, ProofStore& stored, ClaimTable& claims,
               const ProofSearchLimits& limits, std::uint64_t nodes_for_a_search)
      : goal_(goal),
        search_(search),
        table_(table),
        stored_(stored),
        claims_(claims),
        limits_(limits),
        nodes_for_a_search_(nodes_for_a_search) {}

  // The root's claim. There is none if time ran out, or if the search was wrong, which it is then made to forget.
  std::optional<Claim> build() { return build(goal_.root(), 0); }

 private:
  std::optional<Claim> build(const Position& position, int ply);
  std::optional<Claim> known_claim(const Position& position, int ply);
  std::optional<Claim> claim_by_moves(const Position& position, int ply);
  std::optional<Move> winning_move(const Position& position);

  const ProofGoal& goal_;
  ProofSearch& search_;
  NodeTable& table_;
  ProofStore& stored_;
  ClaimTable& claims_;
  ProofSearchLimits limits_;
  const std::uint64_t nodes_for_a_search_;
  bool is_out_of_time_ = false;
  std::uint64_t steps_ = 0;
};

}  // namespace antibase
