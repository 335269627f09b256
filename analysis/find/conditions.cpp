#include "analysis/find/conditions.h"

#include <algorithm>

#include "core/dead_position.h"
#include "core/legal_moves.h"

namespace antibase::analysis {
namespace {

// Returns the result, ignoring the fifty-move rule. Empty if partial tables leave it undecided.
std::optional<Result> certain_result(probe::TableStore& store, const Position& position) {
  const probe::Finding<probe::Wdl> wdl = store.require(probe::find_wdl(store, position));
  return probe::is_decided(wdl) ? std::optional(probe::result_of(wdl.value)) : std::nullopt;
}

bool is_underpromotion(Move move) { return move.promotion().value_or(kQueen) != kQueen; }

bool may_underpromote(const Position& position) {
  return position.men({position.turn(), kPawn}) != 0 && std::ranges::any_of(legal_moves(position), is_underpromotion);
}

// Returns the winning move if the position has at least two moves and exactly one of them wins.
std::optional<Move> only_winning_move(probe::TableStore& store, const Position& position) {
  const MoveList moves = legal_moves(position);
  if (moves.size() < 2) return std::nullopt;
  std::optional<Move> winning;
  for (const Move move : moves) {
    const Position after = position.after(move);
    if (probe::passes_spawn_limit(store, position, after)) return std::nullopt;
    const std::optional<Result> result = certain_result(store, after);
    if (!result || (result == Result::kLoss && winning)) return std::nullopt;
    if (result == Result::kLoss) winning = move;
  }
  return winning;
}

// Whether some move wins in fewer than `plies`. This is a fast filter: finding the exact distance of a win means
// probing every move, but the first winning move usually shows that the win is too short.
bool wins_in_fewer(probe::TableStore& store, const Position& position, probe::Metric metric, int plies) {
  return std::ranges::any_of(legal_moves(position), [&](Move move) {
    const Position after = position.after(move);
    const probe::Wdl wdl = store.require(probe::find_wdl(store, after)).value;
    if (wdl >= probe::Wdl::kDraw) return false;
    const bool ends_count = metric == probe::Metric::kDtz && position.is_zeroing(move);
    return (ends_count ? probe::dtz_of_zeroing(wdl).plies : 1 + plies_of(store, after, metric)) < plies;
  });
}

bool is_in_range(probe::TableStore& store, const Position& position, probe::Finding<probe::Wdl> wdl,
                 probe::Metric metric, PlyRange range) {
  constexpr int kLeastPliesToScreen = 8;
  if (wdl.value == probe::Wdl::kDraw) return false;
  const bool is_screened = range.least >= kLeastPliesToScreen && wdl.value > probe::Wdl::kDraw && !wdl.is_partial &&
                           legal_captures(position).empty();
  if (is_screened && wins_in_fewer(store, position, metric, range.least)) return false;
  return range.contains(plies_of(store, position, metric));
}

}  // namespace

bool meets(probe::TableStore& store, const Position& position, const Conditions& conditions) {
  if (conditions.underpromotion && !may_underpromote(position)) return false;
  if (conditions.no_capture && !legal_captures(position).empty()) return false;
  const probe::Finding<probe::Wdl> wdl = store.require(probe::find_wdl(store, position));
  if (!probe::is_decided(wdl) || !conditions.allows(wdl.value) || !has_legal_move(position) || is_dead(position))
    return false;
  if (conditions.only_move) {
    const std::optional<Move> move = only_winning_move(store, position);
    if (!move || (conditions.underpromotion && !is_underpromotion(*move))) return false;
  }
  return std::ranges::all_of(std::array{probe::Metric::kDtz, probe::Metric::kDtw}, [&](probe::Metric metric) {
    const std::optional<PlyRange>& range = conditions.range(metric);
    return !range || is_in_range(store, position, wdl, metric, *range);
  });
}

bool is_wanted_zugzwang(probe::TableStore& store, const Position& position, const Conditions& conditions) {
  const Position passed = with_turn(position, opponent(position.turn()));
  if (conditions.no_capture && !(legal_captures(position).empty() && legal_captures(passed).empty())) return false;
  if (position.in_check(kWhite) || position.in_check(kBlack)) return false;
  const Result own = certain_result(store, position).value_or(Result::kWin);
  if (own == Result::kWin) return false;
  const Result other = certain_result(store, passed).value_or(Result::kWin);
  return reversed(other) > own && has_legal_move(position) && has_legal_move(passed);
}

int plies_of(probe::TableStore& store, const Position& position, probe::Metric metric) {
  return metric == probe::Metric::kDtz ? store.require(probe::find_dtz(store, position)).value.plies
                                       : store.require(probe::find_dtw(store, position)).value.plies;
}

}  // namespace antibase::analysis
