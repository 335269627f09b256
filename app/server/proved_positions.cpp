#include "app/server/proved_positions.h"

#include "core/fen.h"
#include "probe/proofs/proved_analysis.h"

namespace antibase::app {
namespace {

// Past this many, all are forgotten.
constexpr std::size_t kMostProvedPositions = 50'000;

std::optional<std::string> key_of_last(std::span<const Position> game) {
  if (!probe::repeated_positions(game).empty() || is_third_repetition(game)) return std::nullopt;
  return std::string(game.back().rules().name) + ' ' + to_fen(game.back());
}

}  // namespace

void ProvedPositions::add(std::span<const Position> game, analysis::ProvedResult proved) {
  const std::optional<std::string> key = key_of_last(game);
  if (!key) return;
  const std::scoped_lock lock(mutex_);
  if (results_.size() == kMostProvedPositions) results_.clear();
  if (!proved.line.empty() || !results_.contains(*key)) results_[*key] = std::move(proved);
}

void ProvedPositions::add(std::span<const Position> game, const analysis::LiveFindings& findings) {
  std::vector<Position> longer(game.begin(), game.end());
  longer.push_back(game.back());
  bool has_move = false;
  for (const analysis::MoveFinding& finding : findings.moves) {
    if (!finding.result) continue;
    // The rest of a finding's line may be the engine's, so only its move is certain.
    if (finding.result == findings.result && !std::exchange(has_move, true))
      add(game, {*finding.result, {finding.move}});
    longer.back() = game.back().after(finding.move);
    if (!finding.was_known) add(longer, analysis::ProvedResult{reversed(*finding.result)});
  }
}

std::optional<analysis::ProvedResult> ProvedPositions::find(std::span<const Position> game) {
  const std::optional<std::string> key = key_of_last(game);
  if (!key) return std::nullopt;
  if (std::optional<analysis::ProvedResult> stored = analysis::stored_result(tables_, game)) return stored;
  const std::scoped_lock lock(mutex_);
  const auto found = results_.find(*key);
  return found != results_.end() ? std::optional(found->second) : std::nullopt;
}

}  // namespace antibase::app
