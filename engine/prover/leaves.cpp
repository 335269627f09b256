#include "engine/prover/leaves.h"

#include "core/dead_position.h"
#include "core/legal_moves.h"

namespace antibase::engine {

std::optional<Leaf> Leaves::find(const ProofGoal& goal, const Position& position) {
  if (const std::optional<GameEnd> end = game_end(position)) {
    const bool wins = end->result == goal.result_of_win(position);
    return Leaf{.wins_without_clock = wins, .wins = wins};
  }
  return is_dead(position) ? Leaf{} : find_in_tables(goal, position);
}

int Leaves::most_men_seen() const {
  int most = 0;
  for (const auto& [board, men] : most_men_) most = std::max(most, men);
  return most;
}

std::optional<Leaf> Leaves::probe(const ProofGoal& goal, const Position& position) {
  const auto [most_men, is_new] = most_men_.try_emplace({&position.rules(), position.board()});
  if (is_new) most_men->second = tables_->most_men(position.rules(), position.board());
  if (count(position.men()) > most_men->second) return std::nullopt;

  probe::TableStore& store = tables_->store();
  const auto known = [&store](const auto& answer) {
    return probe::is_file_fault(answer.failure().fault) ? store.require(answer) : answer.if_known();
  };
  const std::optional<probe::Wdl> wdl = known(probe::probe_wdl(store, position));
  if (!wdl) return std::nullopt;
  const Result win = goal.result_of_win(position);
  if (*wdl != probe::wdl_of(win)) return Leaf{.wins_without_clock = probe::result_of(*wdl) == win};
  if (position.halfmove_clock() == 0 && !goal.is_under_history(position))
    return Leaf{.wins_without_clock = true, .wins = true, .dtz = kFiftyMovePlies};
  const std::optional<probe::Finding<probe::Dtz>> found = known(probe::find_dtz(store, position));
  if (!found) return std::nullopt;
  const probe::Dtz dtz = found->value;
  if (probe::category(dtz, position.halfmove_clock()) != *wdl)
    return found->is_partial ? std::nullopt
                             : std::optional(Leaf{.wins_without_clock = true, .wins = false, .dtz = dtz.plies});
  // The tables' best line might run into a repeated position, so the search must find a way around it.
  if (dtz.plies > std::max(0, goal.most_dtz(position))) return std::nullopt;
  return Leaf{.wins_without_clock = true, .wins = true, .dtz = dtz.plies};
}

}  // namespace antibase::engine
