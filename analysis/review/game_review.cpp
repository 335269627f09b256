#include "analysis/review/game_review.h"

#include "analysis/review/conclusions.h"

namespace antibase::analysis {
namespace {

constexpr int kEffortOfSecondTry = 10;

class Reviewer {
 public:
  Reviewer(const game::Game& game, engine::Prover& prover, const ReviewLimits& limits)
      : game_(game), prover_(prover), limits_(limits), review_(game), was_tried_again_(game.positions().size()) {}

  GameReview run(const std::function<void(const GameReview&)>& on_position) {
    for (std::size_t ply = game_.positions().size(); ply-- > 0; on_position(review_)) try_first(ply);
    follow_forward();
    while (const std::optional<std::size_t> ply = next_to_try_again()) try_again(*ply);
    conclude(game_, review_);
    return std::move(review_);
  }

 private:
  void try_first(std::size_t ply) {
    const bool is_last = ply == game_.moves().size();
    if (!infer_from_next(game_, review_, ply) && !is_past_the_end(game_, ply) && (is_last || !is_forced(game_, ply)))
      search(ply, 1);
    if (review_.results[ply]) find_mistakes(game_, review_);
  }

  void try_again(std::size_t ply) {
    was_tried_again_[ply] = true;
    search(ply, kEffortOfSecondTry);
    while (ply > 0 && infer_from_next(game_, review_, ply - 1)) --ply;
    follow_forward();
  }

  // A proof of one position may settle the next, which was tried earlier. That one is searched again for its move.
  void follow_forward() {
    for (std::size_t ply = 1; ply < review_.results.size(); ++ply) {
      if (infer_from_previous(game_, review_, ply) && review_.results[ply] != Result::kLoss) search(ply, 1);
    }
    find_mistakes(game_, review_);
  }

  void search(std::size_t ply, int effort) {
    const std::span<const Position> so_far = std::span(game_.positions()).first(ply + 1);
    if (std::optional<ProvedResult> proved = proved_result(prover_, so_far, limits_(effort)))
      review_.set(ply, std::move(*proved));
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
  engine::Prover& prover_;
  const ReviewLimits& limits_;
  GameReview review_;
  std::vector<bool> was_tried_again_;
};

}  // namespace

GameReview review_game(const game::Game& game, engine::Prover& prover, const ReviewLimits& limits,
                       const std::function<void(const GameReview&)>& on_position) {
  return Reviewer(game, prover, limits).run(on_position);
}

}  // namespace antibase::analysis
