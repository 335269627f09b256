// Turns a win that the search has found into a proof, by playing it out from the root and making a claim for each
// position.
//
// It takes only the attacker's moves from the search, and works out every result and dtz again from whole positions. So
// a collision of hash keys or a race between threads cannot make a false proof.
#pragma once

#include "engine/prover/claim_table.h"
#include "engine/prover/proof_search.h"

namespace antibase::engine {

class ProofBuilder {
 public:
  // Where the node table has lost a move, the builder searches for it again. `limits.nodes` covers all those searches
  // together. Each also has the limit `nodes_for_a_search`, since a wrong entry could send it after a win that does not
  // exist. All the references must outlive it.
  ProofBuilder(const ProofGoal& goal, ProofSearch& search, NodeTable& table, probe::ProofStore& stored,
               ClaimTable& claims, const ProofSearchLimits& limits, std::uint64_t nodes_for_a_search)
      : goal_(goal),
        search_(search),
        table_(table),
        stored_(stored),
        claims_(claims),
        limits_(limits),
        nodes_for_a_search_(nodes_for_a_search) {}

  // Returns the root's claim. Returns nothing if a limit was met, or if the search's win was wrong, in which case the
  // wrong entries are removed from the node table. Throws MissingAnswer for a table, and WriteError for the proof.
  std::optional<probe::Claim> build() { return build(goal_.root(), 0); }

  // The same, for a position that follows from the root.
  std::optional<probe::Claim> build_below(const Position& position) { return build(position, 1); }

 private:
  std::optional<probe::Claim> build(const Position& position, int ply);
  std::optional<probe::Claim> known_claim(const Position& position, int ply);
  std::optional<probe::Claim> claim_by_moves(const Position& position, int ply);
  std::optional<Move> winning_move(const Position& position);

  const ProofGoal& goal_;
  ProofSearch& search_;
  NodeTable& table_;
  probe::ProofStore& stored_;
  ClaimTable& claims_;
  ProofSearchLimits limits_;
  const std::uint64_t nodes_for_a_search_;
  bool is_out_of_time_ = false;
  std::uint64_t steps_ = 0;
};

}  // namespace antibase::engine
