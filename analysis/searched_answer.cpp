#include "analysis/searched_answer.h"

#include <fmt/format.h>

#include "app/commands/proving.h"
#include "app/progress_display.h"
#include "core/notation.h"
#include "engine/engine.h"

namespace antibase {
namespace {

constexpr double kProversShare = 0.8;

void put_first(std::vector<RankedMove>& moves, Move move) {
  const auto chosen = std::ranges::find(moves, move, &RankedMove::move);
  std::rotate(moves.begin(), chosen, chosen + 1);
}

// A move that is proved to hold, and else those that are not known to lose.
std::vector<Move> moves_to_choose_from(const ProbeAnswer& answer, Tables& tables) {
  const std::optional<Claim> claim = tables.proofs().find(answer.position);
  if (claim && claim->least == Result::kDraw) return {claim->move};
  std::vector<Move> moves;
  for (const RankedMove& move : answer.analysis.moves) {
    if (move.outcome() != Wdl::kLoss) moves.push_back(move.move);
  }
  return moves;
}

// Of the search's share of the memory, since the engine has a cache of tables to itself.
EngineOptions engine_options(const Settings& settings, std::uint64_t memory_bytes) {
  EngineOptions options{.search = {.threads = settings.threads(), .move_overhead = {}},
                        .table_folders = settings.folders()};
  for (int* const mebibytes : {&options.hash_mebibytes, &options.table_cache_mebibytes}) {
    *mebibytes = static_cast<int>(std::clamp<std::uint64_t>((memory_bytes >> 20) / 3, 1, *mebibytes));
  }
  return options;
}

std::pair<ProofAnswer, ProbeAnswer> answer_by_prover(Prover prover, const Settings& settings, Tables& tables,
                                                     std::span<const Position> game, bool with_line, double seconds) {
  ProgressDisplay display;
  const ProofAnswer proved = prove_with_progress(prover, game, {}, seconds, display);
  const bool is_new = proved.result && proved.basis == ProofAnswer::Basis::kSearch;
  return {proved, answer_probe(settings, tables, game, with_line, is_new ? prover.claims_for(game) : ClaimFinder())};
}

}  // namespace

ProbeAnswer answer_by_search(const Settings& settings, Tables& tables, std::span<const Position> game,
                             const ProbeOptions& options, double seconds) {
  const std::uint64_t memory_bytes = proving_memory(options.build.memory, settings.threads()).search_bytes;
  auto [proved, answer] = answer_by_prover(Prover(tables, settings.threads(), memory_bytes), settings, tables, game,
                                           options.line, kProversShare * seconds);
  if (!answer.is_worth_a_search || proved.basis == ProofAnswer::Basis::kRules) return answer;
  if (proved.result == Result::kDraw && !proved.line.empty()) {
    put_first(answer.analysis.moves, proved.line.front());
    answer.reason = fmt::format(
        "{} holds a draw at this clock, after these moves, but only a table tells a draw from a cursed win; {}",
        to_san(answer.position, proved.line.front()), answer.reason);
    return answer;
  }
  const SearchLimits limits{.move_time = std::max(Milliseconds(1), time_of((1 - kProversShare) * seconds)),
                            .moves = moves_to_choose_from(answer, tables)};
  const ScoredLine best =
      Engine(engine_options(settings, memory_bytes)).think({game.begin(), game.end()}, limits).lines.front();
  answer.estimate = std::clamp(best.score, -kLargestEstimate, kLargestEstimate);
  put_first(answer.analysis.moves, best.moves.front());
  answer.reason = fmt::format("a search of {} proved nothing, and antibase prove goes on for longer; {}",
                              duration_text(seconds), answer.reason);
  return answer;
}

}  // namespace antibase
