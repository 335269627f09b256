#include "app/wording/review_summary.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "game/saves/pgn.h"

namespace antibase::app {
namespace {

std::string played_text(const game::Game& game, std::size_t ply) {
  return game::line_text(game.positions()[ply], {&game.moves()[ply].move, 1});
}

std::string better_text(const game::Game& game, const analysis::Mistake& mistake) {
  return fmt::format("{} {}", game::line_text(game.positions()[mistake.ply], std::span(mistake.better).first(1)),
                     mistake.before == Result::kWin ? "wins" : "draws");
}

std::string hidden_text(const game::Game& game, const analysis::HiddenMistake& mistake) {
  const std::size_t ply = mistake.first_ply;
  std::string since = ply == 0 ? "at the start" : "after " + played_text(game, ply - 1);
  if (!mistake.better.empty())
    since = "with " + game::line_text(game.positions()[ply], std::span(mistake.better).first(1));
  std::vector<std::string> moves;
  moves.reserve(mistake.plies.size());
  for (const std::size_t suspect : mistake.plies) moves.push_back(played_text(game, suspect));
  return fmt::format("{} still had a {} {}, and gave it away with {}{}.", color_name(mistake.side),
                     mistake.before == Result::kWin ? "win" : "draw", since, moves.size() > 1 ? "one of " : "",
                     fmt::join(moves, ", "));
}

std::string how_it_was_decided(const game::Game& game, const analysis::GameReview& review) {
  if (!review.decision) return "No position of this game is proved.";
  const analysis::Decision& decision = *review.decision;
  const std::string since =
      decision.first_ply == 0 ? "from the start" : "after " + played_text(game, decision.first_ply - 1);
  std::string text = "The game was a draw " + since;
  if (decision.winner) {
    const std::string_view loser = color_name(opponent(*decision.winner));
    const auto mistake = std::ranges::find(review.mistakes, review.losing_ply, &analysis::Mistake::ply);
    const char* const or_earlier = decision.may_be_earlier ? ", and may have been before" : "";
    text = mistake != review.mistakes.end() ? fmt::format("{} lost the game with {}; {}", loser,
                                                          played_text(game, mistake->ply), better_text(game, *mistake))
                                            : fmt::format("{} was lost {}{}", loser, since, or_earlier);
  }
  text += decision.ended_otherwise ? ", but the game did not end that way." : ".";
  if (decision.last_ply + 1 < review.results.size())
    text += " Nothing is proved from " + played_text(game, decision.last_ply) + " on.";
  return text;
}

}  // namespace

std::string review_summary(const game::Game& game, const analysis::GameReview& review) {
  if (!review.is_complete) return "";
  std::string text = how_it_was_decided(game, review);
  for (const analysis::HiddenMistake& mistake : review.hidden_mistakes) text += ' ' + hidden_text(game, mistake);
  for (const analysis::Mistake& mistake : review.mistakes) {
    if (mistake.ply == review.losing_ply) continue;
    text += fmt::format(" {} gave away a {} with {}; {}.", color_name(game.positions()[mistake.ply].turn()),
                        mistake.before == Result::kWin ? "win" : "draw", played_text(game, mistake.ply),
                        better_text(game, mistake));
  }
  return text;
}

}  // namespace antibase::app
