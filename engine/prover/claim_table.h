// The claims of a proof that is being made. When its memory is full, it lets go of those that took least to prove.
#pragma once

#include <unordered_map>

#include "engine/prover/proof_writer.h"

namespace antibase {

struct PackedPositionHash {
  std::size_t operator()(const PackedPosition& position) const {
    const auto& planes = position.planes;
    return folded_product(planes[0] ^ 0x9E3779B97F4A7C15, planes[1] ^ 0xD6E8FEB86659FD93) +
           folded_product(planes[2] ^ 0xC2B2AE3D27D4EB4F, planes[3] ^ 0x6A09E667F3BCC909) + position.rights;
  }
};

class ClaimTable {
 public:
  explicit ClaimTable(std::size_t most_bytes);

  // It is given every claim that is let go. Null, if they are not wanted.
  void set_writer(ProofWriter* writer) { writer_ = writer; }

  std::optional<Claim> find(const Position& position) const;
  void add(const Position& position, const Claim& claim);

  // A position that was let go and then proved again counts twice.
  std::uint64_t positions() const { return claims_.size() + evicted_; }

  // Gives the writer all that it has not had, with the landmarks last.
  void write_rest() const;

 private:
  // The greatest come first, and are as many as asked for.
  std::vector<ProofEntry> entries_split_at(std::size_t greatest) const;

  std::size_t most_claims_;
  std::unordered_map<PackedPosition, Claim, PackedPositionHash> claims_;
  std::uint64_t evicted_ = 0;
  ProofWriter* writer_ = nullptr;
};

}  // namespace antibase
