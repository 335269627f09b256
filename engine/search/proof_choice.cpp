#include "engine/search/proof_choice.h"

#include <algorithm>

namespace antibase::engine {

ProofChoice choose_by_proofs(probe::Tablebase& tables, std::span<const Position> game, std::span<const Move> allowed) {
  const Position& root = game.back();
  ProofChoice choice{std::nullopt, {allowed.begin(), allowed.end()}};
  if (!tables.proofs().has_files_for(root)) return choice;
  probe::Answer answer = tables.answer(game);
  std::vector<probe::RankedMove>& moves = answer.analysis.moves;
  std::erase_if(moves,
                [&](const probe::RankedMove& move) { return std::ranges::find(allowed, move.move) == allowed.end(); });

  const auto loses = [](const probe::RankedMove& move) { return move.outcome() == probe::Wdl::kLoss; };
  const bool is_lost = std::ranges::all_of(moves, loses);
  const probe::RankedMove& best = moves.front();
  const std::optional<probe::Dtz> dtz = best.dtz_at_most();
  if (dtz && (is_lost || best.outcome() == probe::Wdl::kWin)) {
    choice.line = ScoredLine{.score = (is_lost ? -1 : 1) * (kTableWin - dtz->plies),
                             .moves = tables.line_starting_with(best.move, game),
                             .certain = true};
  } else if (answer.drawing_move == best.move) {
    // Keep the proved draw. The opponent's mistakes may have made a win possible, but any other move could lose.
    choice.line = ScoredLine{.score = 0, .moves = {best.move}, .certain = true};
  } else if (!is_lost) {
    std::erase_if(choice.candidates,
                  [&](Move move) { return loses(*std::ranges::find(moves, move, &probe::RankedMove::move)); });
  }
  return choice;
}

}  // namespace antibase::engine
