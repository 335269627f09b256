#include "analysis/review/puzzles.h"

#include <fmt/format.h>

#include <algorithm>

#include "core/fen.h"
#include "core/notation.h"
#include "core/words.h"

namespace antibase::analysis {
namespace {

// All the moves of a puzzle together get this many times as long as one position of the game.
constexpr int kEffortForPuzzle = 10;

// Returns no move unless every move is settled.
std::vector<Move> winning_moves(const Position& position, const std::function<engine::Prover&()>& prover,
                                const ReviewLimits& limits, const ReviewCache& cache) {
  const std::string subject = fmt::format("puzzle {} {}", position.rules().name, to_fen(position));
  std::vector<Move> winning;
  if (const std::optional<std::string> findings = cache.find(subject)) {
    for (const std::string_view move : split_words(*findings)) winning.push_back(parse_move(position, move));
    return winning;
  }
  engine::Prover& searcher = prover();
  const engine::ProofSearchLimits search = limits(kEffortForPuzzle);
  const std::vector<SettledMove> moves = settle_moves(searcher, {&position, 1}, search);
  const bool is_settled = std::ranges::all_of(moves, [](const SettledMove& move) { return move.result.has_value(); });
  std::string findings;
  for (const SettledMove& move : moves) {
    if (is_settled && move.result == Result::kWin) findings += to_uci(winning.emplace_back(move.move)) + ' ';
  }
  if (search.stop == nullptr || !*search.stop) cache.add(subject, findings);
  return winning;
}

}  // namespace

Puzzles find_puzzles(const game::Game& game, const GameReview& review, std::array<bool, 2> sides,
                     const std::function<engine::Prover&()>& prover, const ReviewLimits& limits,
                     const ReviewCache& cache) {
  Puzzles puzzles;
  for (const Mistake& mistake : review.mistakes) {
    const Position& position = game.positions()[mistake.ply];
    if (mistake.before != Result::kWin || !sides[position.turn()]) continue;
    std::vector<Move> winning = winning_moves(position, prover, limits, cache);
    // The move that was played still wins here if it was only a repetition that spoilt it.
    if (winning.empty()) {
      ++puzzles.unsettled;
    } else if (std::ranges::count(winning, game.moves()[mistake.ply].move) == 0) {
      puzzles.found.push_back({mistake.ply, std::move(winning)});
    }
  }
  return puzzles;
}

}  // namespace antibase::analysis
