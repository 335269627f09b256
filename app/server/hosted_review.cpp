#include "app/server/hosted_review.h"

#include <fmt/format.h>

#include "analysis/review/annotation.h"
#include "app/wording/review_summary.h"
#include "core/fen.h"
#include "core/input_error.h"
#include "core/notation.h"
#include "core/words.h"
#include "game/saves/pgn.h"
#include "game/variations.h"

namespace antibase::app {
namespace {

constexpr std::size_t kMostReviewedPlies = 5000;
constexpr std::size_t kMostTriedPlies = 20'000;

// Like steps_json, but each move also has its `glyphs`, `comments` and `variations`.
Json moves_json(const Position& start, std::span<const game::PlayedMove> moves) {
  Json steps = Json::array();
  Position position = start;
  for (const game::PlayedMove& played : moves) {
    Json& step = steps.emplace_back(steps_json(position, {&played.move, 1})[0]);
    step["glyphs"] = played.annotation.glyphs;
    step["comments"] = played.annotation.comments;
    Json& variations = step["variations"] = Json::array();
    for (const game::Variation& variation : played.annotation.variations)
      variations.push_back({{"comments", variation.comments}, {"moves", moves_json(position, variation.moves)}});
    position = position.after(played.move);
  }
  return steps;
}

}  // namespace

HostedReview::HostedReview(std::shared_ptr<const game::SavedGames> file, std::size_t number, const Rules& usual_rules)
    : file_(std::move(file)), number_(number), loaded_(file_->load(number, {&usual_rules})) {
  if (game::plies_in(game_.moves()) > kMostReviewedPlies) {
    throw InputError(
        fmt::format("the page reviews a game of at most {} plies, with its variations; use antibase analyse",
                    grouped(kMostReviewedPlies)));
  }
}

Json HostedReview::record() {
  const std::optional<Outcome>& outcome = game_.outcome();
  Json json{{"id", id_},
            {"rules", game_.rules().name},
            {"start", to_fen(game_.start())},
            {"tags", Json::object()},
            {"machines", game_.notes.machines.value_or(game::Machines{})},
            {"result", result_text(outcome)},
            {"outcome", outcome ? Json(in_words(*outcome)) : Json()},
            {"comments", game_.notes.comments},
            {"moves", moves_json(game_.start(), game_.moves())},
            {"tried", Json::array()},
            {"notices", loaded_.notices},
            {"number", number_},
            {"games", titles_json(*file_)}};
  for (const auto& [name, value] : game_.notes.tags) json["tags"][name] = value;
  const std::scoped_lock lock(mutex_);
  for (const std::vector<Move>& line : variations_) json["tried"].push_back(steps_json(game_.start(), line));
  return json;
}

void HostedReview::set_variations(std::string_view text) {
  std::vector<std::vector<Move>> variations;
  std::size_t plies = 0;
  for (const std::string_view moves : split_words(text, "\n")) {
    if (game_.moves().empty()) throw InputError("a game with no moves cannot keep variations");
    std::vector<Move>& line = variations.emplace_back();
    Position position = game_.start();
    for (const std::string_view move : split_words(moves, " \t\r")) {
      if (++plies > kMostTriedPlies) {
        throw InputError(fmt::format("a review's variations may have {} plies in all, each counted from the start",
                                     grouped(kMostTriedPlies)));
      }
      position = position.after(line.emplace_back(parse_move(position, move)));
    }
  }
  const std::scoped_lock lock(mutex_);
  variations_ = std::move(variations);
}

bool HostedReview::search(Task& task, analysis::Analyst& analyst) {
  return analysis::review_with_engine(game_, analyst, task.stop_condition(), [&](const analysis::EngineReview& review) {
    task.publish({{"share_done", review.share_done}});
    const std::scoped_lock lock(mutex_);
    review_ = review;
  });
}

void HostedReview::set_task(std::shared_ptr<Task> task) {
  const std::scoped_lock lock(mutex_);
  task_ = std::move(task);
}

void HostedReview::stop() {
  const std::scoped_lock lock(mutex_);
  task_->stop();
}

Json HostedReview::findings() {
  const std::scoped_lock lock(mutex_);
  Json json = task_->state();
  json["summary"] = review_summary(game_, review_.proved);
  for (std::size_t ply = 0; ply < review_.estimates.size(); ++ply) {
    const std::optional<engine::ScoredLine>& estimate = review_.estimates[ply];
    json["values"].push_back({{"result", result_json(review_.proved.results[ply])},
                              {"estimate", estimate && !review_.proved.results[ply] ? Json(estimate->score) : Json()}});
  }
  Json& marks = json["marks"] = Json::array();
  const auto mark = [&](std::size_t ply, const std::optional<Result>& given_away, std::span<const Move> better) {
    marks.push_back({{"ply", ply + 1},
                     {"gave_away", result_json(given_away)},
                     {"better", steps_json(game_.positions()[ply], better.first(1))[0]}});
  };
  for (const analysis::Mistake& mistake : review_.proved.mistakes) mark(mistake.ply, mistake.before, mistake.better);
  for (const analysis::DoubtfulMove& doubt : analysis::doubtful_moves(game_, review_))
    mark(doubt.ply, std::nullopt, doubt.better);
  return json;
}

std::string HostedReview::annotated_pgn() {
  game::Game game = game_;
  const std::scoped_lock lock(mutex_);
  analysis::annotate(game, review_, review_summary(game_, review_.proved));
  for (const std::vector<Move>& line : variations_) game::add_variation(game, line);
  return game::to_pgn(game);
}

}  // namespace antibase::app
