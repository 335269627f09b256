#include "analysis/review/game_review.h"

#include <algorithm>

#include "core/legal_moves.h"
#include "probe/proofs/proved_analysis.h"

namespace antibase::analysis {
namespace {

constexpr int kEffortOfSecondTry = 10;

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

class Reviewer {
 public:
  Reviewer(const game::Game& game, engine::Prover& prover, const ReviewLimits& limits)
      : game_(game),
        positions_(game.positions()),
        prover_(prover),
        limits_(limits),
        review_{std::vector<std::optional<Result>>(positions_.size())},
        lines_(positions_.size()),
        was_tried_again_(positions_.size()) {}

  GameReview run(const std::function<void(const GameReview&)>& on_position) {
    for (std::size_t ply = positions_.size(); ply-- > 0; on_position(review_)) try_first(ply);
    while (const std::optional<std::size_t> ply = next_to_try_again()) try_again(*ply);
    review_.is_complete = true;
    const std::optional<Decision> decision = review_.decision = decision_of(game_, review_);
    if (decision && decision->winner && decision->first_ply > 0 && !decision->ended_otherwise)
      review_.losing_ply = decision->first_ply - 1;
    return std::move(review_);
  }

 private:
  // Whether the game was already over at this ply, but the players went on, as after a draw that neither claimed. The
  // move played there is not judged.
  bool is_past_the_end(std::size_t ply) const {
    return ply + 1 < positions_.size() && outcome_of(positions_.first(ply + 1));
  }

  bool is_forced(std::size_t ply) const { return legal_moves(positions_[ply]).size() == 1; }

  // Infers this position's result from the next one's. That is possible if the move played was forced, or led to a
  // position that the opponent loses. Returns whether it set the result.
  bool infer_from_next(std::size_t ply) {
    const std::optional<Result> next = ply + 1 < positions_.size() ? review_.results[ply + 1] : std::nullopt;
    if (!next || is_past_the_end(ply) || (next != Result::kLoss && !is_forced(ply))) return false;
    review_.results[ply] = reversed(*next);
    return true;
  }

  void try_first(std::size_t ply) {
    const bool is_last = ply + 1 == positions_.size();
    if (!infer_from_next(ply) && !is_past_the_end(ply) && (is_last || !is_forced(ply))) search(ply, 1);
    if (review_.results[ply]) find_mistakes();
  }

  void try_again(std::size_t ply) {
    was_tried_again_[ply] = true;
    search(ply, kEffortOfSecondTry);
    while (ply > 0 && !review_.results[ply - 1] && infer_from_next(ply - 1)) --ply;
    find_mistakes();
  }

  void search(std::size_t ply, int effort) {
    const std::span<const Position> so_far = positions_.first(ply + 1);
    engine::ProofAnswer answer = prover_.prove(so_far, {.limits = limits_(effort)});
    if (!answer.result && probe::repeated_positions(so_far).empty()) {
      // Even if the prover had no time, probing each move may settle a position with one man more than the tables have.
      const probe::Analysis analysis = prover_.tables().answer(so_far.last(1)).analysis;
      if (const std::optional<probe::Wdl> category = analysis.verdict.category) {
        answer = {.result = category == probe::Wdl::kWin || category == probe::Wdl::kLoss ? probe::result_of(*category)
                                                                                          : Result::kDraw,
                  .line = {analysis.moves.front().move}};
      }
    }
    review_.results[ply] = answer.result;
    lines_[ply] = std::move(answer.line);
  }

  void find_mistakes() {
    review_.mistakes.clear();
    review_.hidden_mistakes.clear();
    std::optional<std::pair<std::size_t, Result>> last;
    for (std::size_t ply = 0; ply < positions_.size(); ++ply) {
      const std::optional<Result>& result = review_.results[ply];
      if (!result) continue;
      const Result for_white = positions_[ply].turn() == kWhite ? *result : reversed(*result);
      if (last && last->second != for_white) {
        const Color side = for_white < last->second ? kWhite : kBlack;
        const auto for_side = [side](Result whites) { return side == kWhite ? whites : reversed(whites); };
        add_mistake({side, last->first, ply, for_side(last->second), for_side(for_white)});
      }
      last = {ply, for_white};
    }
  }

  void add_mistake(HiddenMistake mistake) {
    const std::size_t first = mistake.first_ply;
    if (positions_[first].turn() == mistake.side) mistake.better = lines_[first];
    if (mistake.end_ply == first + 1 && !mistake.better.empty()) {
      review_.mistakes.push_back({first, mistake.before, mistake.after, std::move(mistake.better)});
      return;
    }
    for (std::size_t ply = first; ply < mistake.end_ply; ++ply) {
      if (is_past_the_end(ply)) return;
      const bool was_right = ply == first && !mistake.better.empty() && mistake.better[0] == game_.moves()[ply].move;
      if (positions_[ply].turn() == mistake.side && !is_forced(ply) && !was_right) mistake.plies.push_back(ply);
    }
    if (!mistake.plies.empty()) review_.hidden_mistakes.push_back(std::move(mistake));
  }

  // Chooses the next position to search harder, within a hidden mistake. A position next to a proved one is the most
  // likely to be proved, so it works inward from both ends.
  std::optional<std::size_t> next_to_try_again() const {
    for (const HiddenMistake& mistake : review_.hidden_mistakes) {
      for (const std::size_t ply : {mistake.first_ply + 1, mistake.end_ply - 1}) {
        if (!review_.results[ply] && !was_tried_again_[ply]) return ply;
      }
    }
    return std::nullopt;
  }

  const game::Game& game_;
  const std::span<const Position> positions_;
  engine::Prover& prover_;
  const ReviewLimits& limits_;
  GameReview review_;

  // The prover's line for each position that was searched, indexed by ply.
  std::vector<std::vector<Move>> lines_;
  std::vector<bool> was_tried_again_;
};

}  // namespace

GameReview review_game(const game::Game& game, engine::Prover& prover, const ReviewLimits& limits,
                       const std::function<void(const GameReview&)>& on_position) {
  return Reviewer(game, prover, limits).run(on_position);
}

}  // namespace antibase::analysis
