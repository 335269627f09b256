#include "engine/search/repetition_free_win.h"

#include <algorithm>

#include "core/outcome.h"

namespace antibase::engine {
namespace {

constexpr std::size_t kMostKnown = 2'000'000;

}  // namespace

RepetitionFreeWinFinder::RepetitionFreeWinFinder(probe::TableStore& store, std::span<const Position> game,
                                                 const std::atomic<bool>& stop)
    : store_(store), root_(game.back()), stop_(stop) {
  game = since_zeroing(game);
  for (auto later = game.begin(); later != game.end(); ++later) {
    const bool repeated =
        std::any_of(game.begin(), later, [&](const Position& other) { return other.repeats(*later); });
    if (!repeated || later->castling_rooks() != 0) continue;
    const probe::Dtz dtz = value_or_give_up(probe::find_dtz(store_, *later));
    if (dtz.result != (later->turn() == root_.turn() ? Result::kWin : Result::kLoss)) continue;
    forbidden_.push_back(*later);
    least_forbidden_dtz_ = std::min(least_forbidden_dtz_, dtz.plies);
  }
}

bool RepetitionFreeWinFinder::is_clear(probe::Metric metric) {
  const auto plies = [&](const Position& position) {
    return metric == probe::Metric::kDtw ? value_or_give_up(probe::find_dtw(store_, position)).plies
                                         : value_or_give_up(probe::find_dtz(store_, position)).plies;
  };
  return std::ranges::all_of(forbidden_, [&](const Position& forbidden) { return plies(forbidden) >= plies(root_); });
}

bool RepetitionFreeWinFinder::gave_up() const { return stop_ || lacked_table_ || known_.size() >= kMostKnown; }

const probe::RankedMove* RepetitionFreeWinFinder::best_of(std::span<const probe::RankedMove> moves) {
  for (int plies = 1; plies + root_.halfmove_clock() <= kFiftyMovePlies; ++plies) {
    for (const probe::RankedMove& move : moves) {
      const bool wins =
          move.outcome() == probe::Wdl::kWin && (move.zeroing || wins_within(root_.after(move.move), plies - 1));
      if (gave_up()) return nullptr;
      if (wins) return &move;
    }
  }
  return nullptr;
}

// Whether the root's side can force a winning zeroing move, or the end, within `plies`. Either side may be to move.
bool RepetitionFreeWinFinder::wins_within(const Position& position, int plies) {
  const DistanceBounds known = known_[position.hash()];
  if (plies >= known.enough) return true;
  if (plies <= known.too_few || gave_up()) return false;
  const bool own_turn = position.turn() == root_.turn();
  const probe::Dtz dtz = value_or_give_up(probe::find_dtz(store_, position));
  const bool is_forbidden =
      std::ranges::any_of(forbidden_, [&](const Position& other) { return other.repeats(position); });
  if (is_forbidden || dtz.result != (own_turn ? Result::kWin : Result::kLoss)) {
    known_[position.hash()].too_few = kFiftyMovePlies;
    return false;
  }
  const bool wins =
      dtz.plies <= plies && (dtz.plies <= least_forbidden_dtz_ ||
                             (own_turn ? some_move_wins(position, plies) : every_move_loses(position, plies)));
  DistanceBounds& learnt = known_[position.hash()];
  if (wins) learnt.enough = std::min(learnt.enough, plies);
  if (!wins) learnt.too_few = std::max({learnt.too_few, plies, dtz.plies - 1});
  return wins;
}

bool RepetitionFreeWinFinder::some_move_wins(const Position& position, int plies) {
  return std::ranges::any_of(legal_moves(position), [&](Move move) {
    const Position after = position.after(move);
    if (probe::passes_spawn_limit(store_, position, after)) return false;
    return after.halfmove_clock() == 0 ? value_or_give_up(probe::find_wdl(store_, after)) == probe::Wdl::kLoss
                                       : wins_within(after, plies - 1);
  });
}

// The tables say that this position is lost in time, so its zeroing moves all lose and need no probe.
bool RepetitionFreeWinFinder::every_move_loses(const Position& position, int plies) {
  return std::ranges::all_of(legal_moves(position), [&](Move move) {
    return position.is_zeroing(move) || wins_within(position.after(move), plies - 1);
  });
}

}  // namespace antibase::engine
