#include "engine/prover/proof_builder.h"

#include "core/legal_moves.h"

namespace antibase::engine {
namespace {

// Keeps the recursion within a thread's stack.
constexpr int kMostBuiltPlies = 2000;

constexpr std::uint64_t kStepsBetweenChecks = 1024;

}  // namespace

std::optional<probe::Claim> ProofBuilder::build(const Position& position, int ply) {
  if (goal_.is_drawn_by_history(position) || (ply > 0 && position.repeats(goal_.root()))) return std::nullopt;
  if (const std::optional<Leaf> leaf = ply > 0 ? search_.leaves().find(goal_, position) : std::nullopt) {
    return leaf->wins ? std::optional(probe::Claim{.dtz = static_cast<std::uint8_t>(leaf->dtz)}) : std::nullopt;
  }
  if (const std::optional<probe::Claim> known = known_claim(position, ply)) return known;
  is_out_of_time_ = is_out_of_time_ || (++steps_ % kStepsBetweenChecks == 0 && limits_.is_out_of_time());
  if (is_out_of_time_ || position.halfmove_clock() >= kFiftyMovePlies || ply == kMostBuiltPlies) return std::nullopt;

  const std::optional<probe::Claim> claim = claim_by_moves(position, ply);
  if (claim) {
    claims_.add(position, *claim);
  } else if (!is_out_of_time_) {
    table_.forget(goal_.key_of(position));
  }
  return claim;
}

std::optional<probe::Claim> ProofBuilder::known_claim(const Position& position, int ply) {
  const auto holds = [&](const std::optional<probe::Claim>& claim) {
    return claim && claim->result_at(position.halfmove_clock()) == goal_.result_of_win(position);
  };
  std::optional<probe::Claim> claim = claims_.find(position);
  if (holds(claim)) return claim;
  if (ply == 0 || !table_.find(goal_.key_of(position)).value_or(NodeState{}).is_stored) return std::nullopt;
  claim = stored_.find(position);
  return holds(claim) ? claim : std::nullopt;
}

std::optional<Move> ProofBuilder::winning_move(const Position& position) {
  ProofSearchLimits limits = limits_;
  limits.nodes = std::min(limits.nodes, nodes_for_a_search_);
  const std::uint64_t before = search_.nodes();
  const std::optional<Move> move = search_.search(goal_, position, limits).winning_move;
  limits_.nodes -= std::min(limits_.nodes, search_.nodes() - before);
  is_out_of_time_ = !move && (limits_.nodes == 0 || limits_.is_out_of_time());
  return move;
}

std::optional<probe::Claim> ProofBuilder::claim_by_moves(const Position& position, int ply) {
  MoveList moves = legal_moves(position);
  const Result result = goal_.result_of_win(position);
  if (result == Result::kWin && moves.size() > 1) {
    const std::optional<Move> winning = winning_move(position);
    if (!winning) return std::nullopt;
    moves = {};
    moves.add(*winning);
  }
  int dtz = 0;
  double size = 1;
  for (const Move move : moves) {
    const std::optional<probe::Claim> next = build(position.after(move), ply + 1);
    if (!next) return std::nullopt;
    dtz = std::max(dtz, position.is_zeroing(move) ? 1 : next->dtz + 1);
    size += next->is_decisive() ? next->positions() : 0;
  }
  return probe::Claim{result, result, static_cast<std::uint8_t>(dtz), probe::Claim::size_of(size),
                      result == Result::kWin ? moves[0] : Move::of_code(0)};
}

}  // namespace antibase::engine
