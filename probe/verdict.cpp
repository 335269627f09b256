#include "probe/verdict.h"

#include <algorithm>

#include "core/dead_position.h"

namespace antibase::probe {
namespace {

// Keeps the first failure, unless a later one is about a file that is there.
void keep_more_serious(Failure& kept, const Failure& other) {
  if (!kept || (is_file_fault(other.fault) && !is_file_fault(kept.fault))) kept = other;
}

// Even without the position's dtz, the longest dtz in its table may show that the clock cannot change the result.
bool clock_cannot_matter(TableStore& store, const Position& position, Wdl wdl) {
  if (position.halfmove_clock() == 0 || (wdl != Wdl::kWin && wdl != Wdl::kLoss)) return true;
  const Expected<const TableFile*> file = store.file_of(position, Metric::kWdl);
  return file && longest_plies((*file)->statistics()) + 1 + position.halfmove_clock() <= kFiftyMovePlies;
}

// An upper bound on the dtz decides the category in two cases: it is within the fifty-move rule, or the clock is so
// high that no distance would be.
Expected<Wdl> category_by(Finding<Dtz> dtz, int halfmove_clock) {
  const Wdl wdl = category(dtz.value, halfmove_clock);
  if (!is_decided({wdl, dtz.is_partial}) && halfmove_clock < kFiftyMovePlies) return Failure{Fault::kOnlyBound};
  return wdl;
}

template <class Value>
void take_distance(const Expected<Finding<Value>>& found, std::optional<Value>& exact, std::optional<Value>& bound) {
  if (found) (found->is_partial ? bound : exact) = found->value;
}

int occurrences(const Position& position, std::span<const Position> history) {
  return static_cast<int>(
      std::ranges::count_if(history, [&](const Position& earlier) { return position.repeats(earlier); }));
}

bool can_repeat_a_third_time(const Position& position, std::span<const Position> history) {
  return std::ranges::any_of(legal_moves(position),
                             [&](Move move) { return occurrences(position.after(move), history) >= 2; });
}

RankedMove examine(TableStore& store, const Position& position, Move move, std::span<const Position> history) {
  const Position after = position.after(move);
  RankedMove ranked{.move = move,
                    .zeroing = position.is_zeroing(move),
                    .conversion = after.material() != position.material() || after.board() != position.board(),
                    .repetitions = occurrences(after, history),
                    .after = judge(store, after)};
  if (!ranked.after.wdl && !is_file_fault(ranked.after.failure.fault) && passes_spawn_limit(store, position, after))
    ranked.after.failure = {Fault::kUndecided};
  if (position.halfmove_clock() >= kFiftyMovePlies && ranked.after.wdl) {
    ranked.after.category = static_cast<Wdl>(result_of(*ranked.after.wdl));
  }
  const bool defeats = ranked.after.wdl && *ranked.after.wdl < Wdl::kDraw;
  ranked.drawn_by_repetition =
      ranked.repetitions >= 2 || (defeats && !history.empty() && can_repeat_a_third_time(after, history));
  return ranked;
}

// Whether best play among the moves with this outcome ends the game before the fifty-move rule can. If not, only the
// least dtz is sure to make progress in time.
bool ends_in_time(std::span<const RankedMove> moves, Wdl outcome, int halfmove_clock) {
  Dtw best = Dtw::worst();
  for (const RankedMove& move : moves) {
    if (move.outcome() != outcome) continue;
    const std::optional<Dtw> dtw = move.dtw_at_most();
    if (!dtw) return false;
    best = better(best, *dtw);
  }
  return best.plies + halfmove_clock <= kFiftyMovePlies;
}

// Orders moves that are equally good, so that the order is always the same: by origin, target and promotion, with the
// lowest getting the greatest number.
int tie_break(Move move) {
  return -((move.from() << 9) | (move.to() << 3) | static_cast<int>(move.promotion().value_or(kKing)));
}

// The key by which moves are sorted. Greater is better, and each field counts only among moves that are equal in the
// fields before it. A field that the winner wants low and the loser wants high is negated for a win.
struct RankingKey {
  int outcome;
  bool is_certain_win;      // at the position's clock, and not only at clock 0
  int proof_size_of_loss;   // the loser prefers the move that took most to refute
  int dtw_if_ends_in_time;  // 0 unless best play ends the game before the fifty-move rule can
  int dtz;
  int repetitions;
  int dtw;
  int proof_size_of_win;
  int tie_break;

  auto operator<=>(const RankingKey&) const = default;
};

RankingKey ranking_key(const RankedMove& move, bool by_dtw) {
  // A win whose dtz is unknown may make no progress, so it comes after every win whose dtz is known.
  constexpr Dtz kUnknownDtz{.plies = 1 << 16};
  // A move of unknown value ranks between a draw and a cursed win: it is worth trying before one that cannot win.
  constexpr int kUnknownOutcome = 1;
  std::optional<Wdl> outcome = move.outcome();
  if (!outcome && move.after.wdl) outcome = -*move.after.wdl;
  const int sign = outcome ? static_cast<int>(result_of(*outcome)) : 0;
  const int plies_to_end = move.after.end ? 0 : 1 + move.after.dtw_or_bound().value_or(Dtw{}).plies;
  return {.outcome = outcome ? 2 * static_cast<int>(*outcome) : kUnknownOutcome,
          .is_certain_win = move.outcome() == Wdl::kWin,
          .proof_size_of_loss = sign < 0 ? move.after.proof_size : 0,
          .dtw_if_ends_in_time = by_dtw ? -sign * plies_to_end : 0,
          .dtz = -sign * move.dtz_at_most().value_or(kUnknownDtz).plies,
          .repetitions = -sign * move.repetitions,
          .dtw = -sign * plies_to_end,
          .proof_size_of_win = sign > 0 ? -move.after.proof_size : 0,
          .tie_break = tie_break(move.move)};
}

// Given moves that all win or all lose, returns some among which is the one that ranks first. If best play ends the
// game before the fifty-move rule can, those are the best by dtw. Otherwise, or if a value is missing, it returns them
// all.
MoveList narrowed_by_dtw(TableStore& store, const Position& position, const MoveList& moves) {
  if (!store.file_of(position, Metric::kDtz)) return moves;
  MoveList best;
  Dtw best_dtw = Dtw::worst();
  for (const Move move : moves) {
    const Expected<Finding<Dtw>> after = find_dtw(store, position.after(move));
    if (!after || after->is_partial) return moves;
    const Dtw dtw = after->value.one_ply_earlier();
    if (dtw.merit() > best_dtw.merit()) best = {};
    best_dtw = better(best_dtw, dtw);
    if (dtw == best_dtw) best.add(move);
  }
  return best_dtw.plies + position.halfmove_clock() <= kFiftyMovePlies ? best : moves;
}

// The best of the moves' distances by one metric, where some may be bounds, or not known at all.
template <class Value>
class BestDistance {
 public:
  // `quickest` is the least that a win by this move could take.
  void add(const std::optional<Value>& exact, const std::optional<Value>& bound, int quickest) {
    if (bound) best_ = better(best_, *bound);
    has_all_bounds_ = has_all_bounds_ && bound;
    if (!exact) best_possible_ = better(best_possible_, Value{Result::kWin, quickest});
  }

  std::optional<Value> bound() const {
    return best_.result == Result::kWin || has_all_bounds_ ? std::optional(best_) : std::nullopt;
  }

  // Whether no value that is missing could change the bound.
  bool is_exact() const { return best_.merit() >= best_possible_.merit(); }

 private:
  Value best_ = Value::worst();
  Value best_possible_ = Value::worst();
  bool has_all_bounds_ = true;
};

template <class Value>
void take_best(const BestDistance<Value>& best, Source source, std::optional<Value>& exact,
               std::optional<Value>& bound) {
  (source == Source::kTable && best.is_exact() ? exact : bound) = best.bound();
}

bool rests_on_partial_table(const RankedMove& move) {
  return move.after.source == Source::kPartial || move.after.is_undecided();
}

// A position with undecided moves keeps its verdict only if it is won, and some move is known to win.
bool has_winning_move(const Analysis& analysis) {
  return analysis.verdict.wdl == Wdl::kWin &&
         std::ranges::any_of(analysis.moves, [](const RankedMove& move) { return move.after.wdl == Wdl::kLoss; });
}

// A blessed loss needs a move that is known to last until the fifty-move rule applies. If there is none, this returns
// the reason why some move is unknown.
Failure failure_to_hold_out(const Analysis& analysis) {
  Failure failure;
  if (analysis.verdict.category != Wdl::kBlessedLoss) return failure;
  for (const RankedMove& move : analysis.moves) {
    if (move.after.category == Wdl::kCursedWin || move.after.wdl == Wdl::kCursedWin) return {};
    if (!move.after.category) keep_more_serious(failure, move.after.failure);
  }
  return failure;
}

bool is_measured_or_undecided(const RankedMove& move) { return move.dtz_at_most() || move.after.is_undecided(); }

// The first move, if playing it is sure to make progress.
const RankedMove* best_by_dtz(const Analysis& analysis) {
  const RankedMove& first = analysis.moves.front();
  return first.is_measured_win() || std::ranges::all_of(analysis.moves, is_measured_or_undecided) ? &first : nullptr;
}

// The first of the moves that keep the category and are best by dtw, or null if there is none.
const RankedMove* best_by_dtw(const Analysis& analysis) {
  const RankedMove* best = nullptr;
  Dtw best_dtw;
  for (const RankedMove& move : analysis.moves) {
    const std::optional<Dtw> dtw = move.dtw_at_most();
    if (!dtw || move.outcome() != analysis.verdict.category) continue;
    if (best != nullptr && dtw->merit() <= best_dtw.merit()) continue;
    best = &move;
    best_dtw = *dtw;
  }
  return analysis.verdict.dtw_at_most || best_dtw == analysis.verdict.dtw ? best : nullptr;
}

// Returns whether the game reached its end. `choose` is given the ranked moves, and returns one or null.
template <class Choose>
bool play_out(TableStore& store, Position position, Line& line, const Choose& choose) {
  line = {};
  while (true) {
    const Analysis analysis = analyse(store, position);
    if (analysis.verdict.end) return true;
    line.failure = analysis.verdict.failure;
    if (line.failure || analysis.verdict.category == Wdl::kDraw || position.halfmove_clock() >= kFiftyMovePlies)
      return false;
    const RankedMove* const chosen = choose(analysis);
    if (chosen == nullptr) {
      line.failure = dtz_failure(store, position, analysis);
      return false;
    }
    line.moves.push_back(chosen->move);
    position = position.after(chosen->move);
  }
}

}  // namespace

void Verdict::settle(Wdl at_clock, Source by) {
  category = at_clock;
  source = by;
  if (!is_file_fault(failure.fault)) failure = {};
}

std::optional<Wdl> RankedMove::outcome() const {
  if (drawn_by_repetition) return Wdl::kDraw;
  return after.category ? std::optional(-*after.category) : std::nullopt;
}

std::optional<Dtz> RankedMove::dtz() const {
  if (zeroing && after.wdl) return dtz_of_zeroing(*after.wdl);
  return after.dtz ? std::optional(after.dtz->one_ply_earlier()) : std::nullopt;
}

std::optional<Dtz> RankedMove::dtz_at_most() const {
  if (const std::optional<Dtz> exact = dtz()) return exact;
  return after.dtz_at_most ? std::optional(after.dtz_at_most->one_ply_earlier()) : std::nullopt;
}

std::optional<Dtw> RankedMove::dtw_at_most() const {
  const std::optional<Dtw> later = after.dtw_or_bound();
  return later ? std::optional(later->one_ply_earlier()) : std::nullopt;
}

std::optional<Wdl> category_of(TableStore& store, const Position& position) {
  const Expected<Wdl> wdl = probe_wdl(store, position);
  if (!wdl || clock_cannot_matter(store, position, *wdl)) return wdl.if_known();
  const Expected<Finding<Dtz>> dtz = find_dtz(store, position);
  return dtz ? category_by(*dtz, position.halfmove_clock()).if_known() : std::nullopt;
}

Verdict judge(TableStore& store, const Position& position) {
  if (const std::optional<GameEnd> end = game_end(position)) {
    const Wdl wdl = wdl_of(end->result);
    return {.end = end, .category = wdl, .wdl = wdl, .dtz = Dtz{end->result, 0}, .dtw = Dtw{end->result, 0}};
  }
  const Expected<Finding<Wdl>> wdl = find_wdl(store, position);
  if (!wdl) return {.failure = wdl.failure()};
  if (!is_decided(*wdl)) return {.failure = {Fault::kUndecided}};
  const Expected<Finding<Dtz>> dtz = find_dtz(store, position);
  const Expected<Finding<Dtw>> dtw = wdl->value == Wdl::kDraw ? Finding<Dtw>{} : find_dtw(store, position);

  Verdict verdict{.dead = is_dead(position), .wdl = wdl->value};
  take_distance(dtz, verdict.dtz, verdict.dtz_at_most);
  take_distance(dtw, verdict.dtw, verdict.dtw_at_most);
  if (wdl->is_partial || verdict.dtz_at_most || verdict.dtw_at_most) verdict.source = Source::kPartial;
  if (dtz) {
    const Expected<Wdl> at_clock = category_by(*dtz, position.halfmove_clock());
    verdict.category = at_clock.if_known();
    verdict.failure = at_clock.failure();
  } else if (!is_file_fault(dtz.failure().fault) && clock_cannot_matter(store, position, wdl->value)) {
    verdict.category = wdl->value;
  } else {
    verdict.failure = dtz.failure();
  }
  if (is_file_fault(dtw.failure().fault)) keep_more_serious(verdict.failure, dtw.failure());
  return verdict;
}

void rank_moves(std::vector<RankedMove>& moves, int halfmove_clock) {
  const bool wins_by_dtw = ends_in_time(moves, Wdl::kWin, halfmove_clock);
  const bool losses_by_dtw = ends_in_time(moves, Wdl::kLoss, halfmove_clock);
  std::ranges::sort(moves, std::greater(), [&](const RankedMove& move) {
    // A result at clock 0 may stand in for one that is not known, and is then ranked with these.
    const Wdl outcome = move.outcome().value_or(-move.after.wdl.value_or(Wdl::kDraw));
    const bool by_dtw = outcome == Wdl::kWin ? wins_by_dtw : outcome == Wdl::kLoss && losses_by_dtw;
    return ranking_key(move, by_dtw);
  });
}

Analysis analyse(TableStore& store, const Position& position, std::span<const Position> history) {
  Analysis analysis{judge(store, position), {}};
  Verdict& verdict = analysis.verdict;
  bool has_undecided = false;
  for (const Move move : legal_moves(position)) {
    const Verdict& after = analysis.moves.emplace_back(examine(store, position, move, history)).after;
    has_undecided |= after.is_undecided();
    if ((after.wdl && !is_file_fault(after.failure.fault)) || after.is_undecided()) continue;
    keep_more_serious(verdict.failure, after.failure);
    if (!after.wdl) verdict = {.failure = verdict.failure};
  }
  if (has_undecided && verdict.wdl && !has_winning_move(analysis)) verdict = {.failure = {Fault::kUndecided}};
  if (const Failure failure = failure_to_hold_out(analysis)) verdict = {.failure = failure};
  if (!verdict.wdl && !is_file_fault(verdict.failure.fault)) {
    const bool is_partial = verdict.is_undecided() || std::ranges::any_of(analysis.moves, rests_on_partial_table);
    conclude_from_moves(analysis, position.halfmove_clock(), is_partial ? Source::kPartial : Source::kTable);
  }
  rank_moves(analysis.moves, position.halfmove_clock());
  return analysis;
}

Expected<Move> best_move(TableStore& store, const Position& position, Result result) {
  MoveList candidates;
  for (const Move move : legal_moves(position)) {
    const Position after = position.after(move);
    if (passes_spawn_limit(store, position, after)) continue;
    const Expected<Finding<Wdl>> wdl = find_wdl(store, after);
    if (!wdl) return wdl.failure();
    if (is_decided(*wdl) && result_of(-wdl->value) == result) candidates.add(move);
  }
  if (candidates.empty()) return Failure{Fault::kUndecided};
  if (result == Result::kDraw || candidates.size() == 1) return std::ranges::max(candidates, {}, tie_break);
  const MoveList finalists = narrowed_by_dtw(store, position, candidates);
  if (finalists.size() == 1) return finalists[0];
  std::vector<RankedMove> moves;
  for (const Move move : finalists) {
    const Failure failure = moves.emplace_back(examine(store, position, move, {})).after.failure;
    if (is_file_fault(failure.fault)) return failure;
  }
  rank_moves(moves, position.halfmove_clock());
  return moves.front().move;
}

void conclude_from_moves(Analysis& analysis, int halfmove_clock, Source source) {
  Wdl best = Wdl::kLoss;
  BestDistance<Dtz> dtz;
  BestDistance<Dtw> dtw;
  bool knows_all = true;
  for (const RankedMove& move : analysis.moves) {
    knows_all = knows_all && move.after.category;
    if (move.after.category) best = std::max(best, -*move.after.category);
    // A move that ends the game is always known, so the other side has at least one more.
    dtz.add(move.dtz(), move.dtz_at_most(), move.zeroing ? 1 : 2);
    dtw.add(move.after.dtw, move.dtw_at_most(), 2);
  }
  const Wdl best_possible = halfmove_clock < kFiftyMovePlies ? Wdl::kWin : Wdl::kCursedWin;
  if ((best != best_possible && !knows_all) || !is_decided({best, source == Source::kPartial})) return;
  Verdict& verdict = analysis.verdict;
  verdict.settle(best, source);
  if (best == Wdl::kDraw) {
    verdict.dtz = Dtz{};
    verdict.dtw = Dtw{};
  } else {
    take_best(dtz, source, verdict.dtz, verdict.dtz_at_most);
    take_best(dtw, source, verdict.dtw, verdict.dtw_at_most);
  }
}

Failure dtz_failure(TableStore& store, const Position& position, const Analysis& analysis) {
  for (const RankedMove& ranked : analysis.moves) {
    if (is_measured_or_undecided(ranked)) continue;
    if (const Expected<Dtz> dtz = probe_dtz_at_most(store, position.after(ranked.move)); !dtz) return dtz.failure();
  }
  return {};
}

Line best_line(TableStore& store, const Position& position) {
  Line line;
  if (!play_out(store, position, line, best_by_dtw)) play_out(store, position, line, best_by_dtz);
  return line;
}

}  // namespace antibase::probe
