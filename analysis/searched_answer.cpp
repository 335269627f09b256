#include "analysis/searched_answer.h"

#include <algorithm>

#include "engine/engine.h"

namespace antibase::analysis {
namespace {

constexpr double kProversShare = 0.8;

void put_first(std::vector<probe::RankedMove>& moves, Move move) {
  const auto chosen = std::ranges::find(moves, move, &probe::RankedMove::move);
  std::rotate(moves.begin(), chosen, chosen + 1);
}

// Returns the move that is proved to hold a draw, if there is one. Otherwise returns all moves not known to lose.
std::vector<Move> moves_to_choose_from(const probe::Answer& answer) {
  if (answer.drawing_move) return {*answer.drawing_move};
  std::vector<Move> moves;
  for (const probe::RankedMove& move : answer.analysis.moves) {
    if (move.outcome() != probe::Wdl::kLoss) moves.push_back(move.move);
  }
  return moves;
}

// The engine has its own table cache, which must fit in the search's memory together with its hash table.
engine::EngineOptions engine_options(const probe::Tablebase& tables, const AnswerSearch& search) {
  engine::EngineOptions options{.search = {.threads = search.threads, .move_overhead = {}},
                                .table_folders = tables.folders()};
  for (int* const mebibytes : {&options.hash_mebibytes, &options.table_cache_mebibytes}) {
    *mebibytes = static_cast<int>(std::clamp<std::uint64_t>((search.memory_bytes >> 20) / 3, 1, *mebibytes));
  }
  return options;
}

// The prover is local to this function, so that its memory is freed before the engine starts.
std::pair<engine::ProofAnswer, probe::Answer> answer_by_prover(probe::Tablebase& tables, std::span<const Position> game,
                                                               const AnswerSearch& search) {
  engine::Prover prover(tables, search.threads, search.memory_bytes);
  const engine::ProofAnswer proved =
      prover.prove(game, {.limits = {.deadline = system::deadline_in(system::time_of(kProversShare * search.seconds))},
                          .on_progress = search.on_progress});
  const bool is_new = proved.result && proved.basis == engine::ProofAnswer::Basis::kSearch;
  return {proved, tables.answer(game, {.with_line = search.with_line,
                                       .searched = is_new ? prover.claims_for(game) : probe::ClaimFinder()})};
}

}  // namespace

SearchedAnswer answer_by_search(probe::Tablebase& tables, std::span<const Position> game, const AnswerSearch& search) {
  auto [proved, answer] = answer_by_prover(tables, game, search);
  if (!answer.is_worth_a_search() || proved.basis == engine::ProofAnswer::Basis::kRules) return {std::move(answer)};
  if (proved.result == Result::kDraw && !proved.line.empty()) {
    put_first(answer.analysis.moves, proved.line.front());
    return {.answer = std::move(answer), .holding_move = proved.line.front()};
  }
  const engine::SearchLimits limits{
      .move_time = std::max(system::Milliseconds(1), system::time_of((1 - kProversShare) * search.seconds)),
      .moves = moves_to_choose_from(answer)};
  const engine::ScoredLine best =
      engine::Engine(engine_options(tables, search)).think({game.begin(), game.end()}, limits).lines.front();
  put_first(answer.analysis.moves, best.moves.front());
  return {.answer = std::move(answer),
          .estimate = std::clamp(best.score, -engine::kLargestEstimate, engine::kLargestEstimate)};
}

}  // namespace antibase::analysis
