#include "analysis/proved_result.h"

#include <algorithm>

#include "probe/proofs/proved_analysis.h"

namespace antibase::analysis {
namespace {

constexpr std::uint64_t kFirstTurnNodes = 256;

}  // namespace

std::optional<ProvedResult> stored_result(probe::Tablebase& tables, std::span<const Position> game) {
  if (outcome_of(game) || !probe::repeated_positions(game).empty()) return std::nullopt;
  const probe::Analysis analysis = tables.answer(game.last(1)).analysis;
  if (!analysis.verdict.category) return std::nullopt;
  return ProvedResult{result_at_clock(*analysis.verdict.category), {analysis.moves.front().move}};
}

std::optional<ProvedResult> proved_result(engine::Prover& prover, std::span<const Position> game,
                                          const engine::ProofSearchLimits& limits) {
  engine::ProofAnswer answer = prover.prove(game, {.limits = limits});
  // Even if the prover had no time, probing each move may settle a position with one man more than the tables have.
  return answer.result ? ProvedResult{*answer.result, std::move(answer.line)} : stored_result(prover.tables(), game);
}

std::vector<SettledMove> settle_moves(engine::Prover& prover, std::span<const Position> game,
                                      const engine::ProofSearchLimits& limits, std::optional<Move> only) {
  std::vector<Position> longer(game.begin(), game.end());
  longer.push_back(game.back());
  std::vector<SettledMove> moves;
  for (const probe::RankedMove& ranked : prover.tables().answer(game).analysis.moves) {
    if (only && ranked.move != *only) continue;
    longer.back() = game.back().after(ranked.move);
    const std::optional<probe::Wdl> outcome = ranked.outcome();
    moves.push_back({ranked.move});
    // A repetition can turn the files' win or loss into a draw, and only a search can tell whether it does.
    const bool is_drawn = outcome && result_at_clock(*outcome) == Result::kDraw;
    if (outcome && (is_drawn || probe::repeated_positions(longer).empty()))
      moves.back().result = result_at_clock(*outcome);
  }
  const auto is_open = [](const SettledMove& move) { return !move.result; };
  engine::ProofSearchLimits turn = limits;
  turn.nodes = kFirstTurnNodes;
  // The first turn is so short that every move gets it, even if the time is up.
  turn.deadline = system::Deadline::max();
  std::uint64_t nodes = 0;
  do {
    for (SettledMove& move : moves) {
      if (!is_open(move)) continue;
      longer.back() = game.back().after(move.move);
      const engine::ProofAnswer answer = prover.prove(longer, {.limits = turn});
      nodes += std::max(answer.nodes, kFirstTurnNodes);
      if (!answer.result) continue;
      move.result = reversed(*answer.result);
      move.claim = prover.claims_for(longer)(longer.back());
    }
    turn.deadline = limits.deadline;
    const auto open_moves = static_cast<std::uint64_t>(std::ranges::count_if(moves, is_open));
    turn.nodes =
        open_moves > 0 && nodes < limits.nodes ? std::min(2 * turn.nodes, (limits.nodes - nodes) / open_moves) : 0;
  } while (turn.nodes >= kFirstTurnNodes && !limits.is_out_of_time());
  return moves;
}

}  // namespace antibase::analysis
