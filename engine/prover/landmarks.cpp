#include "engine/prover/landmarks.h"

#include <cmath>

#include "core/legal_moves.h"

namespace antibase::engine {
namespace {

constexpr int kProofsReadAtOnce = 8;

// Roughly what a search takes for each position of its proof. It decides how long a stored win stays in a full table.
constexpr float kNodesForAPosition = 32;

}  // namespace

void Landmarks::look_for(const Position& root) {
  unread_.clear();
  if (!proofs_.has_files_for(root)) return;
  for (const Move move : legal_moves(root)) {
    const Position after = Expander::position_after(root, move);
    add(after, proofs_.find(after));
  }
  for (auto& file : proofs_.files_for(root)) {
    const bool is_related = file->may_hold(root) || probe::may_lead_to(root, file->index().root);
    if (is_related && !read_.contains(file->path().native())) unread_.push_back(std::move(file));
  }
}

void Landmarks::read_some() {
  for (int read = 0; read < kProofsReadAtOnce && !unread_.empty(); ++read, unread_.pop_front()) {
    const probe::ProofFile& file = *unread_.front();
    read_.insert(file.path().native());
    probe::BlockReader reader;
    try {
      for (const probe::ProofBlock& block : file.index().segments.back()) {
        const std::vector<probe::ProofEntry> entries = file.read(block, reader);
        team_.make_room_for(entries.size());
        for (const probe::ProofEntry& entry : entries) add(file.position_of(entry), entry.claim);
      }
    } catch (const probe::FileError& error) {
      proofs_.pass_over(file, error);
    }
  }
}

void Landmarks::add(const Position& position, const std::optional<probe::Claim>& claim) {
  if (!claim || !claim->is_decisive()) return;
  const ProofGoal goal(position, claim->least == Result::kWin ? position.turn() : opponent(position.turn()));
  team_.table().store(
      goal.key_of(position),
      {.work = kNodesForAPosition * static_cast<float>(claim->positions()), .dtz = claim->dtz, .is_stored = true});
}

}  // namespace antibase::engine
