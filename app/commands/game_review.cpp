#include "app/commands/game_review.h"

#include <fmt/format.h>

#include "core/legal_moves.h"
#include "game/saves/pgn.h"

namespace antibase {
namespace {

constexpr std::string_view kSummaryStart = "Antibase: ";
constexpr std::size_t kMostVariationPlies = 12;

std::string played_text(const Game& game, std::size_t ply) {
  return line_text(game.positions()[ply], {&game.moves()[ply].move, 1});
}

std::string better_text(const Game& game, const Mistake& mistake) {
  return fmt::format("{} {}", line_text(game.positions()[mistake.ply], std::span(mistake.better).first(1)),
                     mistake.before == Result::kWin ? "wins" : "draws");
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
    const bool is_open_before = first > 0 && !review.results[first - 1];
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
  for (const Mistake& mistake : review.mistakes) {
    if (mistake.ply == review.losing_ply) continue;
    text += fmt::format(" {} gave away a {} with {}; {}.", color_name(game.positions()[mistake.ply].turn()),
                        mistake.before == Result::kWin ? "win" : "draw", played_text(game, mistake.ply),
                        better_text(game, mistake));
  }
  return text;
}

}  // namespace

GameReview review_game(const Game& game, Prover& prover, const std::function<ProofSearchLimits()>& limits,
                       const std::function<void(const GameReview&)>& on_position) {
  const std::span<const Position> positions = game.positions();
  GameReview review{std::vector<std::optional<Result>>(positions.size())};
  for (std::size_t ply = positions.size(); ply-- > 0; on_position(review)) {
    const std::span<const Position> so_far = positions.first(ply + 1);
    std::optional<Result>& result = review.results[ply];
    const bool is_last = so_far.size() == positions.size();
    const bool knows_after = !is_last && review.results[ply + 1];
    const Result after = knows_after ? reversed(review.results[ply + 1].value_or(Result::kDraw)) : Result::kDraw;
    if (!is_last && outcome_of(so_far)) {
      // The players went on past a draw that they could have claimed, so no move there is judged.
      result = std::nullopt;
    } else if (!is_last && (after == Result::kWin || legal_moves(so_far.back()).size() == 1)) {
      if (knows_after) result = after;
    } else {
      const ProofAnswer answer = prover.prove(so_far, {.limits = limits()});
      result = answer.result;
      if (result && knows_after && after < *result)
        review.mistakes.insert(review.mistakes.begin(), {ply, *result, after, answer.line});
    }
  }
  review.summary = summary_of(game, review);
  return review;
}

void annotate(Game& game, const GameReview& review) {
  std::erase_if(game.notes.comments, [](const std::string& comment) { return comment.starts_with(kSummaryStart); });
  if (!review.summary.empty()) game.notes.comments.push_back(std::string(kSummaryStart) + review.summary);
  for (const Mistake& mistake : review.mistakes)
    mark_move(game.annotation_of(mistake.ply), "$4", mistake.better, mistake.before == Result::kWin ? "wins" : "draws");
}

void mark_move(Annotation& annotation, const std::string& glyph, std::span<const Move> better,
               const std::string& comment) {
  if (std::ranges::count(annotation.glyphs, glyph) == 0) annotation.glyphs.push_back(glyph);
  const auto is_same = [&](const Variation& other) { return !other.moves.empty() && other.moves[0].move == better[0]; };
  if (std::ranges::any_of(annotation.variations, is_same)) return;
  Variation& variation = annotation.variations.emplace_back();
  for (const Move move : better.first(std::min(better.size(), kMostVariationPlies))) variation.moves.push_back({move});
  variation.moves[0].annotation.comments.push_back(comment);
}

}  // namespace antibase
