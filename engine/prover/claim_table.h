// Holds the claims of a proof while it is being built. When its memory is full, it evicts the claims with the smallest
// proofs, and passes them to the writer if there is one. Not thread-safe.
#pragma once

#include <unordered_map>

#include "engine/prover/proof_writer.h"

namespace antibase::engine {

struct PackedPositionHash {
  std::size_t operator()(const probe::PackedPosition& position) const {
    const auto& planes = position.planes;
    return folded_product(planes[0] ^ 0x9E3779B97F4A7C15, planes[1] ^ 0xD6E8FEB86659FD93) +
           folded_product(planes[2] ^ 0xC2B2AE3D27D4EB4F, planes[3] ^ 0x6A09E667F3BCC909) + position.rights;
  }
};

class ClaimTable {
 public:
  explicit ClaimTable(std::size_t most_bytes);

  // Sets the writer that receives evicted claims, which is not owned. If it is null, they are discarded.
  void set_writer(ProofWriter* writer) { writer_ = writer; }

  std::optional<probe::Claim> find(const Position& position) const;

  // Joins the claim with any that the position already has. Throws WriteError if evicted claims cannot be written.
  void add(const Position& position, const probe::Claim& claim);

  // A position that was evicted and then proved again counts twice.
  std::uint64_t positions() const { return claims_.size() + evicted_; }

  // Writes the claims that are still in memory. The hardest ones go in a last segment of their own, which later
  // searches read at their start. There must be a writer. Throws WriteError.
  void write_rest() const;

 private:
  // Returns all the entries, with the `greatest` entries that have the largest proofs first.
  std::vector<probe::ProofEntry> entries_split_at(std::size_t greatest) const;

  std::size_t most_claims_;
  std::unordered_map<probe::PackedPosition, probe::Claim, PackedPositionHash> claims_;
  std::uint64_t evicted_ = 0;
  ProofWriter* writer_ = nullptr;
};

}  // namespace antibase::engine
