#include "analysis/searched_answer.h"

#include <algorithm>

#include "analysis/proved_result.h"
#include "engine/engine.h"

namespace antibase::analysis {
namespace {

// The shares of the time for proving the position, for proving its moves one by one, and for the engine.
constexpr double kPositionsShare = 0.65;
constexpr double kMovesShare = 0.2;
constexpr double kEnginesShare = 1 - kPositionsShare - kMovesShare;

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

// The prover may have dropped the claim for one move while it searched another, so these are kept apart. `further` is
// asked only about other positions, for the line.
probe::ClaimFinder claims_after(const Position& position, std::vector<SettledMove> moves, probe::ClaimFinder further) {
  return [position, moves = std::move(moves), further = std::move(further)](const Position& asked) {
    const auto found = std::ranges::find_if(
        moves, [&](const SettledMove& move) { return position.after(move.move).setup() == asked.setup(); });
    if (found != moves.end()) return found->claim;
    return asked.setup() == position.setup() ? std::nullopt : further(asked);
  };
}

// The prover is local to this function, so that its memory is freed before the engine starts.
std::pair<engine::ProofAnswer, probe::Answer> answer_by_prover(probe::Tablebase& tables, std::span<const Position> game,
                                                               const AnswerSearch& search) {
  engine::Prover prover(tables, search.threads, search.memory_bytes);
  const engine::ProofAnswer proved = prover.prove(
      game, {.limits = {.deadline = system::deadline_in(system::time_of(kPositionsShare * search.seconds))},
             .on_progress = search.on_progress});
  probe::ClaimFinder searched;
  if (!proved.result) {
    const system::Deadline deadline = system::deadline_in(system::time_of(kMovesShare * search.seconds));
    searched = claims_after(game.back(), settle_moves(prover, game, {.deadline = deadline}), prover.claims_for(game));
  } else if (proved.basis == engine::ProofAnswer::Basis::kSearch) {
    searched = prover.claims_for(game);
  }
  return {proved, tables.answer(game, {.with_line = search.with_line, .searched = searched})};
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
      .move_time = std::max(system::Milliseconds(1), system::time_of(kEnginesShare * search.seconds)),
      .moves = moves_to_choose_from(answer)};
  const engine::ScoredLine best =
      engine::Engine(engine_options(tables, search)).think({game.begin(), game.end()}, limits).lines.front();
  put_first(answer.analysis.moves, best.moves.front());
  return {.answer = std::move(answer),
          .estimate = std::clamp(best.score, -engine::kLargestEstimate, engine::kLargestEstimate)};
}

}  // namespace antibase::analysis
