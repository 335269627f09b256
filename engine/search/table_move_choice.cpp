#include "engine/search/table_move_choice.h"

#include <algorithm>
#include <compare>

#include "engine/search/repetition_free_win.h"

namespace antibase::engine {
namespace {

// Any opponent is assumed to find a win this short, however many wrong moves it has.
constexpr int kObviousWinPlies = 6;

std::optional<int> plies_to_end(const probe::RankedMove& move) {
  const std::optional<probe::Dtw> dtw = move.after.dtw_or_bound();
  return dtw ? std::optional(dtw->plies + 1) : std::nullopt;
}

// Whether the quickest way to the end of the game finishes before the fifty-move rule applies.
bool ends_in_time(const Position& root, const probe::RankedMove& move) {
  const std::optional<int> plies = plies_to_end(move);
  return plies && (move.zeroing ? *plies - 1 : root.halfmove_clock() + *plies) <= kFiftyMovePlies;
}

// How good a winning move is. The fields are compared in order, and greater is better.
struct WinMerit {
  int dtz_merit;
  int negated_repetitions;

  auto operator<=>(const WinMerit&) const = default;
};

// How good a drawing or losing move is against a fallible opponent. The fields are compared in order, and greater is
// better.
struct TrapMerit {
  bool avoids_quick_loss;
  int difficulty;  // the opponent's wrong replies, or the length of the loss if that is obvious
  int negated_repetitions;

  auto operator<=>(const TrapMerit&) const = default;
};

void put_first(std::span<probe::RankedMove> moves, const probe::RankedMove& move) {
  const auto place = moves.begin() + (&move - moves.data());
  std::rotate(moves.begin(), place, place + 1);
}

}  // namespace

TableMoveChoice::TableMoveChoice(probe::TableStore& store, std::span<const Position> game,
                                 std::span<const Move> allowed, Score contempt)
    : store_(store), game_(game), contempt_(contempt) {
  probe::Analysis analysis = probe::analyse(store, root(), game);
  failure_ = analysis.verdict.failure;
  moves_ = std::move(analysis.moves);
  std::erase_if(moves_,
                [&](const probe::RankedMove& move) { return std::ranges::find(allowed, move.move) == allowed.end(); });
  hits_ =
      std::ranges::count_if(moves_, [](const probe::RankedMove& move) { return move.after.wdl && !move.after.end; });
}

bool TableMoveChoice::is_settled() const {
  // A win of known distance can be played without knowing the other moves' values, since it always makes progress.
  if (moves_.front().is_measured_win()) return true;
  return std::ranges::all_of(moves_,
                             [](const probe::RankedMove& move) { return move.outcome() && move.dtz_at_most(); });
}

std::vector<Move> TableMoveChoice::candidates() const {
  const auto least = [](const probe::RankedMove& move) {
    return move.outcome().value_or(move.after.wdl == probe::Wdl::kLoss ? probe::Wdl::kCursedWin : probe::Wdl::kLoss);
  };
  const auto most = [](const probe::RankedMove& move) {
    return move.outcome().value_or(move.after.wdl == probe::Wdl::kWin ? probe::Wdl::kBlessedLoss : probe::Wdl::kWin);
  };
  const probe::Wdl assured = least(*std::ranges::max_element(moves_, {}, least));
  // No move can be better than the position's own value, so once a move reaches that, unknown moves are not needed.
  const bool is_best_known = assured >= probe::category_of(store_, root()).value_or(probe::Wdl::kWin);
  std::vector<Move> candidates;
  for (const probe::RankedMove& move : moves_) {
    if ((is_best_known ? least(move) : most(move)) >= assured) candidates.push_back(move.move);
  }
  return candidates;
}

std::span<probe::RankedMove> TableMoveChoice::best_moves() {
  const std::optional<probe::Wdl> best = moves_.front().outcome();
  return {moves_.begin(),
          std::ranges::find_if(moves_, [&](const probe::RankedMove& move) { return move.outcome() != best; })};
}

void TableMoveChoice::refine(const std::atomic<bool>& stop) {
  const std::optional<probe::Wdl> outcome = moves_.front().outcome();
  // A cursed win is left alone: the move with the least dtz already comes first, and gives the best chance.
  if (outcome == probe::Wdl::kWin) choose_win(stop);
  if (outcome <= probe::Wdl::kDraw) choose_trap(stop);
}

void TableMoveChoice::choose_win(const std::atomic<bool>& stop) {
  const std::span<probe::RankedMove> wins = best_moves();
  put_first(wins, *std::ranges::max_element(wins, {}, [](const probe::RankedMove& move) {
              return WinMerit{.dtz_merit = move.dtz_at_most().value_or(probe::Dtz::worst()).merit(),
                              .negated_repetitions = -move.repetitions};
            }));
  RepetitionFreeWinFinder finder(store_, game_, stop);
  const probe::RankedMove& quickest = *std::ranges::min_element(wins, {}, plies_to_end);
  if (ends_in_time(root(), quickest) && (quickest.zeroing || finder.is_clear(probe::Metric::kDtw))) {
    put_first(wins, quickest);
  } else if (!finder.is_clear(probe::Metric::kDtz)) {
    if (const probe::RankedMove* const best = finder.best_of(wins)) {
      put_first(wins, *best);
    } else if (!finder.gave_up() && !finder.met_partial_table()) {
      for (probe::RankedMove& move : wins) move.drawn_by_repetition = true;
    }
  }
}

void TableMoveChoice::choose_trap(const std::atomic<bool>& stop) {
  const std::span<probe::RankedMove> best = best_moves();
  if (best.size() == 1) return;
  const probe::RankedMove* chosen = best.data();
  TrapMerit greatest{.avoids_quick_loss = false, .difficulty = -1, .negated_repetitions = 0};
  for (const probe::RankedMove& move : best) {
    if (stop) break;
    // Without a dtw, the distance to the next zeroing move stands in for the distance to the end.
    const int length = plies_to_end(move).value_or(move.dtz_at_most().value_or(probe::Dtz{}).plies);
    const bool lasts = move.outcome() != probe::Wdl::kLoss || length > kObviousWinPlies;
    const bool is_obvious = !lasts && plies_to_end(move).has_value();
    // A tie goes to the earlier move in the ranking, which is the longer defence.
    const TrapMerit merit{.avoids_quick_loss = lasts,
                          .difficulty = is_obvious ? length : wrong_replies(move),
                          .negated_repetitions = -move.repetitions};
    if (merit > greatest) {
      greatest = merit;
      chosen = &move;
    }
  }
  put_first(best, *chosen);
}

// Counts the opponent's replies that give away a result: a win for a draw, or a draw for a loss.
int TableMoveChoice::wrong_replies(const probe::RankedMove& move) {
  const Position after = root().after(move.move);
  if (move.repetitions >= 2 || after.halfmove_clock() >= kFiftyMovePlies) return 0;
  const probe::Wdl gained = move.outcome() == probe::Wdl::kLoss ? probe::Wdl::kBlessedLoss : probe::Wdl::kWin;
  const MoveList replies = legal_moves(after);
  hits_ += replies.size();
  return static_cast<int>(std::ranges::count_if(
      replies, [&](Move reply) { return probe::category_of(store_, after.after(reply)) >= gained; }));
}

Score TableMoveChoice::score_of(const probe::RankedMove& move) const {
  const probe::Wdl outcome = move.outcome().value_or(probe::Wdl::kDraw);
  if (outcome != probe::Wdl::kWin && outcome != probe::Wdl::kLoss) return (2 * static_cast<int>(outcome)) - contempt_;
  const Score size = ends_in_time(root(), move) ? kGameWon - plies_to_end(move).value_or(0)
                                                : kTableWin - move.dtz_at_most().value_or(probe::Dtz{}).plies;
  return outcome == probe::Wdl::kWin ? size : -size;
}

std::vector<ScoredLine> TableMoveChoice::lines(int number, LineLength length) const {
  std::vector<ScoredLine> lines;
  for (const probe::RankedMove& move : std::span(moves_).first(std::min<std::size_t>(number, moves_.size()))) {
    if (!lines.empty() && !move.outcome()) continue;
    ScoredLine& line = lines.emplace_back(
        ScoredLine{.score = score_of(move), .moves = {move.move}, .certain = move.outcome().has_value()});
    if (length == LineLength::kOneMove || !is_proven(line.score)) continue;
    const std::vector<Move> rest = probe::best_line(store_, root().after(move.move)).moves;
    line.moves.insert(line.moves.end(), rest.begin(), rest.end());
  }
  return lines;
}

}  // namespace antibase::engine
