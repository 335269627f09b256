#include "analysis/review/game_review.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/legal_moves.h"
#include "game/saves/pgn.h"
#include "probe/proofs/proved_analysis.h"

namespace antibase {
namespace {

constexpr std::string_view kSummaryStart = "Antibase: ";
constexpr std::size_t kMostVariationPlies = 12;
constexpr int kEffortOfSecondTry = 10;

std::string played_text(const Game& game, std::size_t ply) {
  return line_text(game.positions()[ply], {&game.moves()[ply].move, 1});
}

std::string better_text(const Game& game, const Mistake& mistake) {
  return fmt::format("{} {}", line_text(game.positions()[mistake.ply], std::span(mistake.better).first(1)),
                     mistake.before == Result::kWin ? "wins" : "draws");
}

std::string hidden_text(const Game& game, const HiddenMistake& mistake) {
  const std::size_t ply = mistake.first_ply;
  std::string since = ply == 0 ? "at the start" : "after " + played_text(game, ply - 1);
  if (!mistake.better.empty()) since = "with " + line_text(game.positions()[ply], std::span(mistake.better).first(1));
  std::vector<std::string> moves;
  moves.reserve(mistake.plies.size());
  for (const std::size_t suspect : mistake.plies) moves.push_back(played_text(game, suspect));
  return fmt::format("{} still had a {} {}, and gave it away with {}{}.", color_name(mistake.side),
                     mistake.before == Result::kWin ? "win" : "draw", since, moves.size() > 1 ? "one of " : "",
                     fmt::join(moves, ", "));
}

// Sets the losing move too.
std::string how_it_was_decided(const Game& game, GameReview& review) {
  const auto winner_at = [&](std::size_t ply) {
    return winner_of(game.positions()[ply].turn(), review.results[ply].value_or(Result::kDraw));
  };
  std::size_t last = review.results.size();
  while (last > 0 && !review.results[last - 1]) --last;
  if (last-- == 0) return "No position of this game is proved.";
  const std::optional<Color> winner = winner_at(last);
  std::size_t first = last;
  while (first > 0 && review.results[first - 1] && winner_at(first - 1) == winner) --first;

  const std::string since = first == 0 ? "from the start" : "after " + played_text(game, first - 1);
  const bool ended_otherwise = game.outcome() && game.outcome()->winner != winner;
  std::string text = "The game was a draw " + since;
  if (winner) {
    const std::string_view loser = color_name(opponent(*winner));
    if (first > 0 && !ended_otherwise) review.losing_ply = first - 1;
    const auto mistake = std::ranges::find(review.mistakes, review.losing_ply, &Mistake::ply);
    const bool is_open_before = first > 0 && !review.results[first - 1] &&
                                std::ranges::count(review.hidden_mistakes, first, &HiddenMistake::end_ply) == 0;
    text = mistake != review.mistakes.end()
               ? fmt::format("{} lost the game with {}; {}", loser, played_text(game, mistake->ply),
                             better_text(game, *mistake))
               : fmt::format("{} was lost {}{}", loser, since, is_open_before ? ", and may have been before" : "");
  }
  text += ended_otherwise ? ", but the game did not end that way." : ".";
  if (last + 1 < review.results.size()) text += " Nothing is proved from " + played_text(game, last) + " on.";
  return text;
}

std::string summary_of(const Game& game, GameReview& review) {
  std::string text = how_it_was_decided(game, review);
  for (const HiddenMistake& mistake : review.hidden_mistakes) text += ' ' + hidden_text(game, mistake);
  for (const Mistake& mistake : review.mistakes) {
    if (mistake.ply == review.losing_ply) continue;
    text += fmt::format(" {} gave away a {} with {}; {}.", color_name(game.positions()[mistake.ply].turn()),
                        mistake.before == Result::kWin ? "win" : "draw", played_text(game, mistake.ply),
                        better_text(game, mistake));
  }
  return text;
}

void add_better_line(Annotation& annotation, std::span<const Move> better, const std::string& comment) {
  const auto is_same = [&](const Variation& other) { return !other.moves.empty() && other.moves[0].move == better[0]; };
  if (std::ranges::any_of(annotation.variations, is_same)) return;
  Variation& variation = annotation.variations.emplace_back();
  for (const Move move : better.first(std::min(better.size(), kMostVariationPlies))) variation.moves.push_back({move});
  variation.moves[0].annotation.comments.push_back(comment);
}

class Reviewer {
 public:
  Reviewer(const Game& game, Prover& prover, const ReviewLimits& limits)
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
    review_.summary = summary_of(game_, review_);
    return std::move(review_);
  }

 private:
  // The players went on past a draw that they could have claimed, so no move there is judged.
  bool is_past_the_end(std::size_t ply) const {
    return ply + 1 < positions_.size() && outcome_of(positions_.first(ply + 1));
  }

  bool is_forced(std::size_t ply) const { return legal_moves(positions_[ply]).size() == 1; }

  // A move into a lost position wins, and a forced move changes nothing. Returns whether that gives the result.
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
    ProofAnswer answer = prover_.prove(so_far, {.limits = limits_(effort)});
    if (!answer.result && repeated_positions(so_far).empty()) {
      // However short the time, the tables may settle a position of one man more.
      const Analysis analysis = analyse(prover_.tables().store(), so_far.back());
      if (const std::optional<Wdl> category = analysis.verdict.category) {
        answer = {.result = category == Wdl::kWin || category == Wdl::kLoss ? result_of(*category) : Result::kDraw,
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

  // The positions beside a proved one are the likeliest to be proved, so it works inward from both ends.
  std::optional<std::size_t> next_to_try_again() const {
    for (const HiddenMistake& mistake : review_.hidden_mistakes) {
      for (const std::size_t ply : {mistake.first_ply + 1, mistake.end_ply - 1}) {
        if (!review_.results[ply] && !was_tried_again_[ply]) return ply;
      }
    }
    return std::nullopt;
  }

  const Game& game_;
  const std::span<const Position> positions_;
  Prover& prover_;
  const ReviewLimits& limits_;
  GameReview review_;

  // By ply, of the positions that were searched.
  std::vector<std::vector<Move>> lines_;
  std::vector<bool> was_tried_again_;
};

}  // namespace

GameReview review_game(const Game& game, Prover& prover, const ReviewLimits& limits,
                       const std::function<void(const GameReview&)>& on_position) {
  return Reviewer(game, prover, limits).run(on_position);
}

void annotate(Game& game, const GameReview& review) {
  std::erase_if(game.notes.comments, [](const std::string& comment) { return comment.starts_with(kSummaryStart); });
  if (!review.summary.empty()) game.notes.comments.push_back(std::string(kSummaryStart) + review.summary);
  const auto comment_on = [](Result kept) { return kept == Result::kWin ? "wins" : "draws"; };
  for (const Mistake& mistake : review.mistakes)
    mark_move(game.annotation_of(mistake.ply), "$4", mistake.better, comment_on(mistake.before));
  for (const HiddenMistake& mistake : review.hidden_mistakes) {
    if (!mistake.better.empty() && mistake.plies.front() == mistake.first_ply)
      add_better_line(game.annotation_of(mistake.first_ply), mistake.better, comment_on(mistake.before));
  }
}

void mark_move(Annotation& annotation, const std::string& glyph, std::span<const Move> better,
               const std::string& comment) {
  if (std::ranges::count(annotation.glyphs, glyph) == 0) annotation.glyphs.push_back(glyph);
  add_better_line(annotation, better, comment);
}

}  // namespace antibase
