#include "analysis/review/conclusions.h"

#include <algorithm>

#include "core/legal_moves.h"

namespace antibase::analysis {
namespace {

std::optional<Decision> decision_of(const game::Game& game, const GameReview& review) {
  const auto winner_at = [&](std::size_t ply) {
    return winner_of(game.positions()[ply].turn(), review.results[ply].value_or(Result::kDraw));
  };
  std::size_t last = review.results.size();
  while (last > 0 && !review.results[last - 1]) --last;
  if (last-- == 0) return std::nullopt;
  const std::optional<Color> winner = winner_at(last);
  std::size_t first = last;
  while (first > 0 && review.results[first - 1] && winner_at(first - 1) == winner) --first;
  return Decision{.winner = winner,
                  .first_ply = first,
                  .last_ply = last,
                  .may_be_earlier = first > 0 && !review.results[first - 1] &&
                                    std::ranges::count(review.hidden_mistakes, first, &HiddenMistake::end_ply) == 0,
                  .ended_otherwise = game.outcome() && game.outcome()->winner != winner};
}

bool was_proved_move(const game::Game& game, const GameReview& review, std::size_t ply) {
  return !review.lines[ply].empty() && review.lines[ply].front() == game.moves()[ply].move;
}

void add_mistake(const game::Game& game, GameReview& review, HiddenMistake mistake) {
  const std::size_t first = mistake.first_ply;
  if (game.positions()[first].turn() == mistake.side) mistake.better = review.lines[first];
  if (mistake.end_ply == first + 1 && !mistake.better.empty()) {
    review.mistakes.push_back({first, mistake.before, mistake.after, std::move(mistake.better)});
    return;
  }
  for (std::size_t ply = first; ply < mistake.end_ply; ++ply) {
    if (is_past_the_end(game, ply)) return;
    if (game.positions()[ply].turn() == mistake.side && !is_forced(game, ply) && !was_proved_move(game, review, ply))
      mistake.plies.push_back(ply);
  }
  if (!mistake.plies.empty()) review.hidden_mistakes.push_back(std::move(mistake));
}

}  // namespace

bool is_past_the_end(const game::Game& game, std::size_t ply) {
  return ply < game.moves().size() && outcome_of(std::span(game.positions()).first(ply + 1));
}

bool is_forced(const game::Game& game, std::size_t ply) { return legal_moves(game.positions()[ply]).size() == 1; }

// That is possible if the move played was forced, or led to a position that the opponent loses.
bool infer_from_next(const game::Game& game, GameReview& review, std::size_t ply) {
  if (ply == game.moves().size()) return false;
  const std::optional<Result>& next = review.results[ply + 1];
  if (!next || review.results[ply] || is_past_the_end(game, ply) || (next != Result::kLoss && !is_forced(game, ply)))
    return false;
  review.results[ply] = reversed(*next);
  return true;
}

// That is possible if the move played could not change the result, or is the one that was proved to keep it.
bool infer_from_previous(const game::Game& game, GameReview& review, std::size_t ply) {
  if (ply == 0) return false;
  const std::optional<Result>& previous = review.results[ply - 1];
  if (!previous || review.results[ply] || is_past_the_end(game, ply - 1) || is_past_the_end(game, ply)) return false;
  if (previous != Result::kLoss && !is_forced(game, ply - 1) && !was_proved_move(game, review, ply - 1)) return false;
  review.results[ply] = reversed(*previous);
  return true;
}

void find_mistakes(const game::Game& game, GameReview& review) {
  review.mistakes.clear();
  review.hidden_mistakes.clear();
  std::optional<std::pair<std::size_t, Result>> last;
  for (std::size_t ply = 0; ply < review.results.size(); ++ply) {
    const std::optional<Result> result = review.results[ply];
    if (!result) continue;
    const Result for_white = game.positions()[ply].turn() == kWhite ? *result : reversed(*result);
    if (last && last->second != for_white) {
      const Color side = for_white < last->second ? kWhite : kBlack;
      const auto for_side = [side](Result whites) { return side == kWhite ? whites : reversed(whites); };
      add_mistake(game, review, {side, last->first, ply, for_side(last->second), for_side(for_white)});
    }
    last = {ply, for_white};
  }
}

void conclude(const game::Game& game, GameReview& review) {
  for (std::size_t ply = review.results.size(); ply-- > 0;) infer_from_next(game, review, ply);
  for (std::size_t ply = 0; ply < review.results.size(); ++ply) infer_from_previous(game, review, ply);
  find_mistakes(game, review);
  review.is_complete = true;
  const std::optional<Decision> decision = review.decision = decision_of(game, review);
  review.losing_ply.reset();
  if (decision && decision->winner && decision->first_ply > 0 && !decision->ended_otherwise)
    review.losing_ply = decision->first_ply - 1;
}

void add_results(const game::Game& game, GameReview& review, const ResultFinder& find) {
  for (std::size_t ply = 0; ply < review.results.size(); ++ply) {
    const std::optional<Result>& own = review.results[ply];
    const bool was_kept = own && ply < game.moves().size() && review.results[ply + 1] == reversed(*own);
    const bool needs_no_move = own == Result::kLoss || was_kept || !review.lines[ply].empty();
    if (needs_no_move || is_past_the_end(game, ply)) continue;
    if (std::optional<ProvedResult> found = find(std::span(game.positions()).first(ply + 1)))
      review.set(ply, std::move(*found));
  }
  conclude(game, review);
}

}  // namespace antibase::analysis
