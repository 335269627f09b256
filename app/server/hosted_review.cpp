#include "app/server/hosted_review.h"

#include <fmt/format.h>

#include <cmath>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/notation.h"
#include "core/words.h"
#include "game/saves/pgn.h"
#include "game/variations.h"

namespace antibase {
namespace {

constexpr std::size_t kMostReviewedPlies = 5000;
constexpr std::size_t kMostTriedPlies = 20'000;

// For each position and thread. A game of more positions than this shares out the nodes of so many.
constexpr std::uint64_t kEstimateNodes = 50'000;
constexpr std::uint64_t kProofNodes = 150'000;
constexpr std::size_t kMostFullPositions = 200;

// Of a point.
constexpr double kDoubtfulLoss = 0.15;

}  // namespace

HostedReview::HostedReview(std::shared_ptr<const SavedGames> file, std::size_t number, const Rules& usual_rules)
    : file_(std::move(file)),
      number_(number),
      loaded_(file_->load(number, {&usual_rules})),
      proved_{std::vector<std::optional<Result>>(game_.positions().size())},
      estimates_(game_.positions().size()) {
  if (plies_in(game_.moves()) > kMostReviewedPlies) {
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
            {"machines", game_.notes.machines.value_or(Machines{})},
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

bool HostedReview::search(Task& task, Analyst& analyst) {
  const std::span<const Position> positions = game_.positions();
  const auto nodes = [&](std::uint64_t full) {
    return analyst.threads() * full * kMostFullPositions / std::max(kMostFullPositions, positions.size());
  };
  std::uint64_t nodes_done = 0;
  const auto advance = [&](std::uint64_t full) {
    nodes_done += full;
    task.publish({{"share_done", static_cast<double>(nodes_done) /
                                     static_cast<double>((kEstimateNodes + kProofNodes) * positions.size())}});
  };
  analyst.turn_to(game_.start());
  for (std::size_t ply = positions.size(); ply-- > 0; advance(kEstimateNodes)) {
    if (outcome_of(positions.first(ply + 1))) continue;
    const SearchReport report = analyst.search(task, positions.first(ply + 1), {.nodes = nodes(kEstimateNodes)}, 1);
    if (!task.may_go_on()) return false;
    const std::scoped_lock lock(mutex_);
    ScoredLine& line = estimates_[ply].emplace(report.lines.front());
    line.score = std::clamp(line.score, -kLargestEstimate, kLargestEstimate);
  }
  const auto keep = [&](const GameReview& review) {
    if (!task.may_go_on()) return false;
    const std::scoped_lock lock(mutex_);
    proved_ = review;
    return true;
  };
  const auto limits = [&](int effort) {
    return ProofSearchLimits{.nodes = effort * nodes(kProofNodes), .stop = task.stop_flag()};
  };
  return keep(review_game(game_, analyst.prover(), limits, [&](const GameReview& so_far) {
    if (keep(so_far)) advance(kProofNodes);
  }));
}

void HostedReview::set_task(std::shared_ptr<Task> task) {
  const std::scoped_lock lock(mutex_);
  task_ = std::move(task);
}

void HostedReview::stop() {
  const std::scoped_lock lock(mutex_);
  task_->stop();
}

// For the side to move.
std::optional<double> HostedReview::expected_points(std::size_t ply) const {
  if (const std::optional<Result>& result = proved_.results[ply]) return (static_cast<int>(*result) + 1) / 2.0;
  const std::optional<ScoredLine>& estimate = estimates_[ply];
  if (!estimate) return std::nullopt;
  return 1 / (1 + std::exp(-static_cast<double>(estimate->score) / kScoreScale));
}

std::vector<HostedReview::Doubt> HostedReview::doubts() const {
  std::vector<Doubt> doubts;
  for (std::size_t ply = 0; ply < game_.moves().size(); ++ply) {
    const std::optional<ScoredLine>& estimate = estimates_[ply];
    const std::optional<double> before = expected_points(ply);
    const std::optional<double> after = expected_points(ply + 1);
    if (!estimate || !before || !after || (proved_.results[ply] && proved_.results[ply + 1])) continue;
    if (*before - (1 - *after) >= kDoubtfulLoss && estimate->moves.front() != game_.moves()[ply].move)
      doubts.push_back({ply, estimate->moves});
  }
  return doubts;
}

Json HostedReview::findings() {
  const std::scoped_lock lock(mutex_);
  Json json = task_->state();
  json["summary"] = proved_.summary;
  for (std::size_t ply = 0; ply < estimates_.size(); ++ply) {
    const std::optional<ScoredLine>& estimate = estimates_[ply];
    json["values"].push_back({{"result", result_json(proved_.results[ply])},
                              {"estimate", estimate && !proved_.results[ply] ? Json(estimate->score) : Json()}});
  }
  Json& marks = json["marks"] = Json::array();
  const auto mark = [&](std::size_t ply, const std::optional<Result>& given_away, std::span<const Move> better) {
    marks.push_back({{"ply", ply + 1},
                     {"gave_away", result_json(given_away)},
                     {"better", steps_json(game_.positions()[ply], better.first(1))[0]}});
  };
  for (const Mistake& mistake : proved_.mistakes) mark(mistake.ply, mistake.before, mistake.better);
  for (const Doubt& doubt : doubts()) mark(doubt.ply, std::nullopt, doubt.better);
  return json;
}

std::string HostedReview::annotated_pgn() {
  Game game = game_;
  const std::scoped_lock lock(mutex_);
  annotate(game, proved_);
  for (const Doubt& doubt : doubts())
    mark_move(game.annotation_of(doubt.ply), "$2", doubt.better, "looks better to the engine, which is no proof");
  for (const std::vector<Move>& line : variations_) add_variation(game, line);
  return to_pgn(game);
}

}  // namespace antibase
