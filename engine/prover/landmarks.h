// Tells a proof search what the stored proofs have won. They are too slow to probe at every node, so the landmarks of
// each related proof, which are its hardest positions, are copied into the node table. Not thread-safe.
#pragma once

#include <deque>
#include <filesystem>
#include <set>

#include "engine/prover/search_team.h"

namespace antibase::engine {

class Landmarks {
 public:
  // Both must outlive it.
  Landmarks(probe::ProofStore& proofs, SearchTeam& team) : proofs_(proofs), team_(team) {}

  // Adds what the proofs say of the root's moves, and lists the related proofs that have not been read.
  void look_for(const Position& root);

  // Reads a few of the listed proofs, so that a short search does not wait for them all.
  void read_some();

  // Adds one claim, if it is a win or a loss.
  void add(const Position& position, const std::optional<probe::Claim>& claim);

  // Call it when the node table has been cleared.
  void forget_all() { read_.clear(); }

 private:
  probe::ProofStore& proofs_;
  SearchTeam& team_;
  std::deque<std::shared_ptr<const probe::ProofFile>> unread_;
  std::set<std::filesystem::path::string_type> read_;
};

}  // namespace antibase::engine
