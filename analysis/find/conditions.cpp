#include "analysis/find/conditions.h"

#include <algorithm>

#include "core/dead_position.h"
#include "core/legal_moves.h"

namespace antibase {
namespace {

// The fifty-move rule aside. It is empty where partial tables leave it open.
std::optional<Result> certain_result(TableStore& store, const Position& position) {
  const Finding<Wdl> wdl = store.require(find_wdl(store, position));
  return is_decided(wdl) ? std::optional(result_of(wdl.value)) : std::nullopt;
}

bool is_underpromotion(Move move) { return move.promotion().value_or(kQueen) != kQueen; }

bool may_underpromote(const Position& position) {
  return position.men({position.turn(), kPawn}) != 0 && std::ranges::any_of(legal_moves(position), is_underpromotion);
}

// Empty unless there is a choice, and exactly one move wins.
std::optional<Move> only_winning_move(TableStore& store, const Position& position) {
  const MoveList moves = legal_moves(position);
  if (moves.size() < 2) return std::nullopt;
  std::optional<Move> winning;
  for (const Move move : moves) {
    const Position after = position.after(move);
    if (passes_spawn_limit(store, position, after)) return std::nullopt;
    const std::optional<Result> result = certain_result(store, after);
    if (!result || (result == Result::kLoss && winning)) return std::nullopt;
    if (result == Result::kLoss) winning = move;
  }
  return winning;
}

// A win's distance takes a look at all its moves, and most wins are shown to be short by the first that wins.
bool wins_in_fewer(TableStore& store, const Position& position, Metric metric, int plies) {
  return std::ranges::any_of(legal_moves(position), [&](Move move) {
    const Position after = position.after(move);
    const Wdl wdl = store.require(find_wdl(store, after)).value;
    if (wdl >= Wdl::kDraw) return false;
    const bool ends_count = metric == Metric::kDtz && position.is_zeroing(move);
    return (ends_count ? dtz_of_zeroing(wdl).plies : 1 + plies_of(store, after, metric)) < plies;
  });
}

bool is_in_range(TableStore& store, const Position& position, Finding<Wdl> wdl, Metric metric, PlyRange range) {
  constexpr int kLeastPliesToScreen = 8;
  if (wdl.value == Wdl::kDraw) return false;
  const bool is_screened = range.least >= kLeastPliesToScreen && wdl.value > Wdl::kDraw && !wdl.is_partial &&
                           legal_captures(position).empty();
  if (is_screened && wins_in_fewer(store, position, metric, range.least)) return false;
  return range.contains(plies_of(store, position, metric));
}

}  // namespace

bool meets(TableStore& store, const Position& position, const Conditions& conditions) {
  if (conditions.underpromotion && !may_underpromote(position)) return false;
  if (conditions.no_capture && !legal_captures(position).empty()) return false;
  const Finding<Wdl> wdl = store.require(find_wdl(store, position));
  if (!is_decided(wdl) || !conditions.allows(wdl.value) || !has_legal_move(position) || is_dead(position)) return false;
  if (conditions.only_move) {
    const std::optional<Move> move = only_winning_move(store, position);
    if (!move || (conditions.underpromotion && !is_underpromotion(*move))) return false;
  }
  return std::ranges::all_of(std::array{Metric::kDtz, Metric::kDtw}, [&](Metric metric) {
    const std::optional<PlyRange>& range = conditions.range(metric);
    return !range || is_in_range(store, position, wdl, metric, *range);
  });
}

bool is_zugzwang(TableStore& store, const Position& position) {
  if (position.in_check(kWhite) || position.in_check(kBlack)) return false;
  const Result own = certain_result(store, position).value_or(Result::kWin);
  if (own == Result::kWin) return false;
  const Position passed = with_turn(position, opponent(position.turn()));
  const Result other = certain_result(store, passed).value_or(Result::kWin);
  return reversed(other) > own && has_legal_move(position) && has_legal_move(passed);
}

int plies_of(TableStore& store, const Position& position, Metric metric) {
  return metric == Metric::kDtz ? store.require(find_dtz(store, position)).value.plies
                                : store.require(find_dtw(store, position)).value.plies;
}

}  // namespace antibase
