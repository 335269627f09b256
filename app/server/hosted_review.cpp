#include "app/server/hosted_review.h"

#include <fmt/format.h>

#include "analysis/review/annotation.h"
#include "analysis/text_digest.h"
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

// The page shows this review's notes, and not those of an earlier one.
game::LoadedGame without_own_notes(game::LoadedGame loaded) {
  analysis::remove_own_notes(loaded.game);
  return loaded;
}

std::string earlier_moves_text(const game::Game& game) {
  std::string text;
  for (const game::ListedMove& move : game.notes.earlier_moves)
    text += fmt::format("{}{}-{}", text.empty() ? "" : " ", square_name(move.from), square_name(move.to));
  return text;
}

}  // namespace

HostedReview::HostedReview(const game::SavedGame& saved, const Rules& usual_rules)
    : text_(saved.text),
      loaded_(without_own_notes(saved.load({&usual_rules}))),
      id_(analysis::text_digest(fmt::format("{} {}", game_.rules().name, trimmed(text_)))) {
  if (game::plies_in(game_.moves()) > kMostReviewedPlies) {
    throw InputError(
        fmt::format("the page reviews a game of at most {} plies, with its variations; use antibase analyse",
                    grouped(kMostReviewedPlies)));
  }
}

Json HostedReview::record() const {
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
            {"earlier_moves", earlier_moves_text(game_)},
            {"notices", loaded_.notices},
            {"title", game::SavedGame::title_of(game_.notes)},
            {"text", text_}};
  for (const auto& [name, value] : game_.notes.tags) json["tags"][name] = value;
  Json& clocks = json["clocks"] = Json::array();
  for (std::size_t ply = 0; ply <= game_.moves().size(); ++ply) {
    const game::Clocks both = ply == 0 ? game_.start_clocks() : game_.moves()[ply - 1].clocks;
    const auto clock_of = [&](Color color) { return game_.is_timed(color) ? Json(both[color].count()) : Json(); };
    clocks.push_back(Json::array({clock_of(kWhite), clock_of(kBlack)}));
  }
  return json;
}

void HostedReview::set_variations(std::string_view text) {
  std::vector<std::vector<Move>> variations;
  std::size_t plies = 0;
  for (const std::string_view moves : split_words(text, "\n")) {
    if (trimmed(moves).empty()) continue;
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

Json HostedReview::task_state() const { return task_ ? task_->state() : Json{{"phase", "none"}}; }

void HostedReview::search_unless_searched(const std::function<std::shared_ptr<Task>()>& start) {
  const std::scoped_lock lock(mutex_);
  const Json phase = task_state()["phase"];
  if (phase != "done" && (phase != "running" || !task_->may_go_on())) task_ = start();
}

void HostedReview::stop() {
  const std::scoped_lock lock(mutex_);
  if (task_) task_->stop();
}

void HostedReview::add_results(ProvedPositions& proved) {
  analysis::add_results(game_, review_, [&proved](std::span<const Position> so_far) { return proved.find(so_far); });
}

Json HostedReview::findings(ProvedPositions& proved) {
  const std::scoped_lock lock(mutex_);
  Json json = task_state();
  if (json["phase"] != "running") add_results(proved);
  json["summary"] = review_summary(game_, review_.proved);
  for (std::size_t ply = 0; ply < review_.estimates.size(); ++ply) {
    const std::optional<engine::ScoredLine>& estimate = review_.estimates[ply];
    json["values"].push_back({{"result", result_json(review_.proved.results[ply])},
                              {"estimate", estimate && !review_.proved.results[ply] ? Json(estimate->score) : Json()}});
  }
  Json& marks = json["marks"] = Json::array();
  const auto mark = [&](std::size_t ply, const std::optional<Result>& given_away, const std::optional<Result>& kept,
                        std::span<const Move> better) {
    marks.push_back({{"ply", ply + 1},
                     {"gave_away", result_json(given_away)},
                     {"better_keeps", result_json(kept)},
                     {"better", steps_json(game_.positions()[ply], better.first(1))[0]}});
  };
  for (const analysis::Mistake& mistake : review_.proved.mistakes)
    mark(mistake.ply, mistake.before, mistake.before, mistake.better);
  for (const analysis::DoubtfulMove& doubt : analysis::doubtful_moves(game_, review_))
    mark(doubt.ply, std::nullopt, doubt.kept, doubt.better);
  return json;
}

std::string HostedReview::annotated_pgn(ProvedPositions& proved) {
  game::Game game = game_;
  const std::scoped_lock lock(mutex_);
  add_results(proved);
  if (!game.notes.earlier_moves.empty()) game.notes.comments.push_back("Earlier moves: " + earlier_moves_text(game));
  if (game.moves().empty() && !variations_.empty()) {
    // PGN has no variation without a move, so the first stands as the main line.
    game.notes.comments.emplace_back("The game has no moves from here, and these are variations.");
    for (const Move move : variations_.front())
      game.record({.move = move, .clocks = game.clocks(), .shows_clock = false});
  }
  // The user's lines come first, so that none is merged into a line that a later review would remove.
  for (const std::vector<Move>& line : variations_) game::add_variation(game, line);
  if (!game_.moves().empty()) analysis::annotate(game, review_, review_summary(game_, review_.proved));
  return game::to_pgn(game);
}

}  // namespace antibase::app
