#include "engine/prover/claim_table.h"

#include <algorithm>

namespace antibase::engine {
namespace {

// A claim takes memory in the map, and again in the list from which it is written.
constexpr std::size_t kBytesForAClaim = 96 + sizeof(probe::ProofEntry);

// The limit on the last segment of a proof. Every later search reads all of that segment, so it must be small.
constexpr std::size_t kMostHardestClaims = 4 * probe::kProofBlockEntries;

}  // namespace

ClaimTable::ClaimTable(std::size_t most_bytes)
    : most_claims_(std::max<std::size_t>(16, most_bytes / kBytesForAClaim)) {}

std::optional<probe::Claim> ClaimTable::find(const Position& position) const {
  const auto found = claims_.find(probe::PackedPosition::of(position));
  return found != claims_.end() ? std::optional(found->second) : std::nullopt;
}

void ClaimTable::add(const Position& position, const probe::Claim& claim) {
  if (claims_.size() >= most_claims_) {
    const std::size_t kept = most_claims_ / 4;
    std::vector<probe::ProofEntry> entries = entries_split_at(kept);
    const std::span<probe::ProofEntry> small = std::span(entries).subspan(kept);
    if (writer_ != nullptr) writer_->add_segment(small);
    for (const probe::ProofEntry& entry : small) claims_.erase(entry.position);
    evicted_ += small.size();
  }
  const auto [place, is_new] = claims_.try_emplace(probe::PackedPosition::of(position), claim);
  if (!is_new) place->second = probe::joined(place->second, claim);
}

std::vector<probe::ProofEntry> ClaimTable::entries_split_at(std::size_t greatest) const {
  std::vector<probe::ProofEntry> entries;
  entries.reserve(claims_.size());
  for (const auto& [position, claim] : claims_) entries.push_back({position, claim});
  std::ranges::nth_element(entries, entries.begin() + static_cast<std::ptrdiff_t>(greatest),
                           [](const probe::ProofEntry& a, const probe::ProofEntry& b) {
                             return a.claim.size != b.claim.size ? a.claim.size > b.claim.size
                                                                 : a.position < b.position;
                           });
  return entries;
}

void ClaimTable::write_rest() const {
  const std::size_t hardest =
      std::min(claims_.size(), std::clamp(claims_.size() / 16, probe::kProofBlockEntries, kMostHardestClaims));
  std::vector<probe::ProofEntry> entries = entries_split_at(hardest);
  writer_->add_segment(std::span(entries).subspan(hardest));
  writer_->add_segment(std::span(entries).first(hardest));
}

}  // namespace antibase::engine
