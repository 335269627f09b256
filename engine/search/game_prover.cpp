#include "engine/search/game_prover.h"

#include "engine/search/tuning.h"
#include "probe/proofs/proved_analysis.h"

namespace antibase::engine {
namespace {

template <class Try>
std::optional<ScoredLine> unless_a_file_fails(SearchTables& tables, const Try& attempt) {
  try {
    return attempt();
  } catch (const probe::MissingAnswer& error) {
    tables.add_notice(error.what());
  }
  return std::nullopt;
}

}  // namespace

// A claim does not record its rules and holes, so the prover must start afresh when those change.
void GameProver::reset_if_game_differs(const Position& position) {
  if (&position.rules() != rules_ || position.board().holes != holes_) prover_.reset();
  rules_ = &position.rules();
  holes_ = position.board().holes;
}

std::optional<ScoredLine> GameProver::known_win(std::span<const Position> game) {
  const std::scoped_lock lock(mutex_);
  reset_if_game_differs(game.back());
  return unless_a_file_fails(tables(), [&]() -> std::optional<ScoredLine> {
    if (!prover_) return std::nullopt;
    const Position& root = game.back();
    const probe::ClaimFinder find = probe::claims_clear_of(game, tables().store(), prover_->claims_for(game));
    const std::optional<probe::Claim> claim = find(root);
    if (!claim || claim->result_at(root.halfmove_clock()) != Result::kWin || !claim->has_move()) return std::nullopt;
    return ScoredLine{kTableWin - claim->dtz, probe::proved_moves(tables().store(), find, root, claim->move)};
  });
}

std::optional<ScoredLine> GameProver::try_to_prove(std::span<const Position> game, const ScoredLine& best,
                                                   std::uint64_t search_nodes, const std::atomic<bool>* stop) {
  if (is_proven(best.score)) return std::nullopt;
  const std::scoped_lock lock(mutex_);
  reset_if_game_differs(game.back());
  if (best.score >= tuning::kProveFrom) {
    // The higher the score, the less is left for the search to decide, and the more nodes the prover gets.
    const int sureness = std::min(best.score / tuning::kProveFrom, 4);
    return find_win(game, {.nodes = search_nodes * tuning::kProveShare * sureness * sureness / 1000, .stop = stop});
  }
  if (best.score <= tuning::kRefuteFrom)
    return refute(game, best.moves.front(), {.nodes = search_nodes * tuning::kRefuteShare / 1000, .stop = stop});
  return std::nullopt;
}

std::optional<ScoredLine> GameProver::find_win(std::span<const Position> game, const ProofSearchLimits& limits) {
  return unless_a_file_fails(tables(), [&]() -> std::optional<ScoredLine> {
    Prover& prover = prover_ ? *prover_ : prover_.emplace(tables(), /*threads=*/1, memory_bytes_);
    const ProofAnswer answer = prover.prove(game, {.limits = limits, .attacker = game.back().turn()});
    if (answer.result != Result::kWin || answer.basis != ProofAnswer::Basis::kSearch) return std::nullopt;
    return ScoredLine{kTableWin - answer.dtz, answer.line};
  });
}

std::optional<ScoredLine> GameProver::refute(std::span<const Position> game, Move move,
                                             const ProofSearchLimits& limits) {
  std::vector<Position> longer(game.begin(), game.end());
  longer.push_back(game.back().after(move));
  std::optional<ScoredLine> line = find_win(longer, limits);
  if (!line) return std::nullopt;
  line->score = -seen_from_earlier(line->score, 1);
  line->moves.insert(line->moves.begin(), move);
  return line;
}

}  // namespace antibase::engine
