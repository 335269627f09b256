#include "app/commands/probe_search.h"

#include <fmt/format.h>

#include "app/commands/proving.h"
#include "app/progress_display.h"
#include "engine/engine.h"

namespace antibase {
namespace {

constexpr double kProversShare = 0.8;

// Puts the engine's choice first, of the moves that are not known to lose.
void add_estimate(ProbeAnswer& answer, const Settings& settings, std::span<const Position> game, double seconds) {
  std::vector<RankedMove>& moves = answer.analysis.moves;
  SearchLimits limits{.move_time = std::max(Milliseconds(1), time_of(seconds))};
  for (const RankedMove& move : moves) {
    if (move.outcome() != Wdl::kLoss) limits.moves.push_back(move.move);
  }
  Engine engine({.search = {.threads = settings.threads(), .move_overhead = {}}, .table_folders = settings.folders()});
  const ScoredLine best = engine.think({game.begin(), game.end()}, limits).lines.front();
  answer.estimate = std::clamp(best.score, -kLargestEstimate, kLargestEstimate);
  const auto chosen = std::ranges::find(moves, best.moves.front(), &RankedMove::move);
  std::rotate(moves.begin(), chosen, chosen + 1);
}

}  // namespace

ProbeAnswer answer_by_search(const Settings& settings, Tables& tables, std::span<const Position> game,
                             const ProbeOptions& options, double seconds) {
  Prover prover(tables, settings.threads(), proving_memory(options.build.memory, settings.threads()).search_bytes);
  ProgressDisplay display;
  const ProofAnswer proved = prove_with_progress(prover, game, {}, kProversShare * seconds, display);
  ProbeAnswer answer = answer_probe(settings, tables, game, options.line, [&](const Position& position) {
    return proved.result && proved.basis == ProofAnswer::Basis::kSearch ? prover.claim_of(position) : std::nullopt;
  });
  if (!answer.is_worth_a_search) return answer;
  add_estimate(answer, settings, game, (1 - kProversShare) * seconds);
  if (proved.result == Result::kDraw) {
    answer.estimate = 0;
    answer.reason =
        "neither side can win at this clock, after these moves, but only a table tells a draw from a cursed win; " +
        answer.reason;
  } else {
    answer.reason = fmt::format("a search of {} proved nothing, and antibase prove goes on for longer; {}",
                                duration_text(seconds), answer.reason);
  }
  return answer;
}

}  // namespace antibase
