#include "app/server/report_routes.h"

#include <fmt/format.h>

#include <algorithm>

#include "app/wording/advice.h"
#include "app/wording/opening_report.h"
#include "app/wording/puzzle.h"
#include "core/fen.h"
#include "core/input_error.h"
#include "core/notation.h"

namespace antibase::app {
namespace {

constexpr TaskLimits kReportLimits{std::chrono::hours(48)};
constexpr int kThoroughEffort = 10;
constexpr std::size_t kMostReportPuzzles = 50'000;
constexpr std::size_t kReportCacheBytes = std::size_t{64} << 20;
constexpr std::uint64_t kReportBytesAThread = std::uint64_t{64} << 20;

// The page knows the name of its one file.
const std::array<std::string, 1> kUnnamedFile{};

}  // namespace

Response ReportRoutes::route(Words steps, const Request& request) {
  const std::string action = request.action(steps);
  if (action == "POST ") return json_response(start(request));
  if (action == "GET opening") return json_response(opening(request));
  if (action == "GET puzzles") {
    const std::scoped_lock lock(mutex_);
    check_id(request);
    return {200, "text/plain; charset=utf-8", findings_->puzzles, "puzzles.epd"};
  }
  if (action == "POST cancel") {
    tasks_.stop(request.text("id", ""));
  } else if (action != "GET ") {
    throw Refusal(404, "there is no such route");
  }
  return json_response(state());
}

Json ReportRoutes::Subject::progress(double share_done) const {
  return {{"file", file->id()}, {"player", player}, {"thorough", is_thorough}, {"share_done", share_done}};
}

void ReportRoutes::check_id(const Request& request) {
  if (request.has("id") && tasks_.state().value("id", "") != request.text("id"))
    throw Refusal(404, "the server no longer has this report");
}

Json ReportRoutes::start(const Request& request) {
  const Subject subject{files_.find(request.text("file")), request.text("player", ""), &request.rules(),
                        request.flag("thorough")};
  subject.file->games();
  {
    const std::scoped_lock lock(mutex_);
    const auto findings = findings_ = std::make_shared<Findings>();
    tasks_.start(kReportLimits, subject.progress(0),
                 [this, subject, findings](Task& task) { return run(task, subject, *findings); });
  }
  return state();
}

bool ReportRoutes::run(Task& task, const Subject& subject, Findings& findings) {
  system::lower_thread_priority();
  const std::size_t games = subject.file->games();
  std::size_t number = 0;
  const auto next = [&]() -> std::optional<analysis::GameToReview> {
    while (number < games && task.may_go_on()) {
      game::SavedGame saved = subject.file->game(++number);
      const std::array<bool, 2> sides = analysis::sides_of_player(saved.heading(), subject.player);
      if (sides[kWhite] || sides[kBlack]) return analysis::GameToReview{std::move(saved), 0, sides};
    }
    return std::nullopt;
  };
  const auto take = [&](const analysis::ReviewedGame& reviewed) {
    add(findings, reviewed);
    task.publish(subject.progress(static_cast<double>(reviewed.source.saved.number) / static_cast<double>(games)));
  };
  probe::Tablebase tables(settings_.folders(), kReportCacheBytes);
  const int threads = search_threads(settings_);
  analysis::review_games(tables, {.next = next,
                                  .take = take,
                                  .on_progress = [](double /*bytes*/) {},
                                  .on_cache_error = [](const std::runtime_error& error) { warn_once(error.what()); },
                                  .rules = {subject.rules},
                                  .seconds = analysis::kSecondsForSummary * (subject.is_thorough ? kThoroughEffort : 1),
                                  .is_repeatable = true,
                                  .finds_puzzles = true,
                                  .threads = threads,
                                  .search_bytes = threads * kReportBytesAThread,
                                  .stop = task.stop_condition().flag});
  return task.may_go_on();
}

void ReportRoutes::add(Findings& findings, const analysis::ReviewedGame& reviewed) {
  const std::scoped_lock lock(mutex_);
  const game::SavedGame& saved = reviewed.source.saved;
  if (!reviewed.findings) {
    try {
      if (findings.errors++ == 0) std::rethrow_exception(reviewed.error);
    } catch (const std::runtime_error& error) {
      findings.first_error = fmt::format("game {}: {}", saved.number, with_advice(settings_, error));
    }
    return;
  }
  findings.report.add(reviewed.source, *reviewed.findings);
  findings.unsettled += reviewed.findings->puzzles.unsettled;
  const game::Game& game = reviewed.findings->loaded.game;
  for (const analysis::Puzzle& puzzle : reviewed.findings->puzzles.found) {
    if (findings.puzzle_count == kMostReportPuzzles || !findings.seen.is_new(game.positions()[puzzle.ply])) continue;
    ++findings.puzzle_count;
    findings.puzzles += puzzle_epd(game, puzzle, fmt::format("game {}: {}", saved.number, saved.title()));
  }
}

Json ReportRoutes::state() {
  const std::scoped_lock lock(mutex_);
  Json json = tasks_.state();
  json.update({{"games", findings_->report.games()},
               {"early_moves", analysis::kEarlyMoves},
               {"puzzles", findings_->puzzle_count},
               {"unsettled", findings_->unsettled},
               {"errors", findings_->errors},
               {"first_error", findings_->first_error},
               {"trees", trees_json(findings_->report, 0, kUnnamedFile)}});
  return json;
}

Json ReportRoutes::opening(const Request& request) {
  const std::scoped_lock lock(mutex_);
  check_id(request);
  const std::vector<analysis::OpeningTree>& trees = findings_->report.trees();
  const auto tree = std::ranges::find_if(trees, [&request](const analysis::OpeningTree& one) {
    return one.rules == &request.rules() && equals_ignoring_case(color_name(one.color), request.text("color"));
  });
  if (tree == trees.end()) throw Refusal(404, "the report has no such games");
  const analysis::Opening* opening = &tree->root;
  Position position = start_position(*tree->rules);
  const std::string moves = request.text("moves", "");
  for (const std::string_view text : split_words(moves)) {
    const Move move = parse_move(position, text);
    const auto reply = std::ranges::find(opening->replies, move, &analysis::Opening::move);
    if (reply == opening->replies.end()) throw Refusal(404, "the report has no such opening");
    opening = &*reply;
    position = position.after(move);
  }
  return opening_json(*opening, position, 1, kUnnamedFile);
}

}  // namespace antibase::app
