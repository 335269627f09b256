// antibase analyse
#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/commands/annotated_games.h"
#include "app/commands/commands.h"
#include "app/game_files.h"
#include "app/output.h"
#include "app/progress_display.h"
#include "app/wording/advice.h"
#include "app/wording/opening_report.h"
#include "app/wording/puzzle.h"
#include "system/signal_trap.h"

namespace antibase::app {
namespace {

constexpr double kSecondsToAnnotate = 0.25;

// A player's export may have thousands of games of other variants.
constexpr std::size_t kMostErrorsInSummary = 10;

// Returns 0 if the size of some file is not known, as for a pipe. A missing file is refused now, and not hours later.
double total_bytes_of(const std::vector<std::string>& files) {
  double bytes = 0;
  bool is_known = true;
  for (const std::string& path : files) {
    std::error_code error;
    bytes += static_cast<double>(std::filesystem::file_size(path, error));
    if (path != "-" && system::is_not_found(error)) throw InputError(path + ": it cannot be read: " + error.message());
    is_known = is_known && !error;
  }
  return is_known ? bytes : 0;
}

class AnalyseCommand {
 public:
  AnalyseCommand(const Settings& settings, const AnalyseOptions& options)
      : settings_(settings),
        options_(options),
        total_bytes_(total_bytes_of(options.files)),
        memory_(proving_memory(options.memory_bytes, settings.threads())),
        tables_(settings.folders(), memory_.cache_bytes) {}

  ExitStatus run() {
    const auto warn = [](const std::runtime_error& error) {
      warn_once(fmt::format("{}; so after Ctrl-C this work would start again", error.what()));
    };
    analysis::review_games(
        tables_, {.next = [this] { return next_game(); },
                  .take = [this](analysis::ReviewedGame& reviewed) { take(reviewed); },
                  .on_progress = [this](double bytes) { advance(bytes); },
                  .on_cache_error = warn,
                  .rules = settings_.rules_choice(),
                  .seconds = options_.seconds.value_or(sums_up() ? analysis::kSecondsForSummary : kSecondsToAnnotate),
                  .is_repeatable = sums_up(),
                  .finds_puzzles = options_.puzzles,
                  .threads = settings_.threads(),
                  .search_bytes = memory_.search_bytes,
                  .stop = &system::SignalTrap::stop_flag()});
    display_.clear();
    system::SignalTrap::check("the finished games are remembered, and the same command goes on from them");
    if (games_done_ == 0 && !a_player_.empty())
      throw InputError(
          fmt::format("no game has the player {}; one of the names is {}", quote(options_.player), quote(a_player_)));
    if (sums_up()) sum_up();
    return status_;
  }

 private:
  bool sums_up() const { return options_.report || options_.puzzles; }

  std::optional<game::SavedGame> next_of_current_file() try {
    const std::string& path = options_.files[file_number_];
    if (!file_) file_ = path == "-" ? GameFile("standard input", system::File::standard_input()) : GameFile(path);
    return file_->next();
  } catch (const InputError& error) {
    display_.clear();
    complain(error.what());
    status_ = ExitStatus::kBadInput;
    return std::nullopt;
  }

  std::optional<analysis::GameToReview> next_game() {
    while (file_number_ < options_.files.size() && !system::SignalTrap::stop_flag()) {
      std::optional<game::SavedGame> saved = next_of_current_file();
      if (!saved) {
        file_.reset();
        ++file_number_;
        continue;
      }
      // Until there is work to keep, Ctrl-C may as well end a wait for standard input at once.
      if (!trap_) trap_.emplace();
      const game::GameNotes heading = saved->heading();
      const std::array<bool, 2> sides = analysis::sides_of_player(heading, options_.player);
      if (sides[kWhite] || sides[kBlack]) return analysis::GameToReview{std::move(*saved), file_number_, sides};
      if (a_player_.size() <= 1) a_player_ = heading.tag("White").empty() ? "?" : heading.tag("White");
      advance(static_cast<double>(saved->text.size()));
    }
    return std::nullopt;
  }

  // Returns the message for the game's error, and notes it in the exit status.
  std::string note_error(const analysis::ReviewedGame& reviewed) try {
    std::rethrow_exception(reviewed.error);
  } catch (const std::runtime_error& error) {
    const bool is_bad_input = dynamic_cast<const InputError*>(&error) != nullptr;
    status_ = std::max(status_, is_bad_input ? ExitStatus::kBadInput : ExitStatus::kNotDone);
    ++errors_;
    return with_advice(settings_, error);
  }

  void take(analysis::ReviewedGame& reviewed) {
    const std::string& path = options_.files[reviewed.source.file];
    const std::string file = path == "-" ? "standard input" : path;
    const std::string error = reviewed.findings ? "" : note_error(reviewed);
    display_.clear();
    ++games_done_;
    if (!sums_up()) print_annotated(settings_, reviewed, file, error, options_.files.size() > 1);
    if (!reviewed.findings) {
      if (!sums_up() || errors_ <= kMostErrorsInSummary)
        complain(fmt::format("{}: game {}: {}", file, reviewed.source.saved.number, error));
      return;
    }
    for (const probe::FileError& fault : tables_.proofs().faults_for(reviewed.findings->loaded.game.start()))
      warn_once(with_advice(settings_, fault));
    if (options_.report) report_.add(reviewed.source, *reviewed.findings);
    print_puzzles(file, reviewed.source.saved, *reviewed.findings);
  }

  void print_puzzles(const std::string& file, const game::SavedGame& saved,
                     const analysis::ReviewedGame::Findings& findings) {
    const game::Game& game = findings.loaded.game;
    unsettled_ += findings.puzzles.unsettled;
    for (const analysis::Puzzle& puzzle : findings.puzzles.found) {
      if (!seen_.is_new(game.positions()[puzzle.ply])) continue;
      ++puzzles_;
      if (settings_.json) {
        Json json{{"file", file}, {"game", saved.number}, {"title", saved.title()}};
        json.update(puzzle_json(game, puzzle));
        print_json(json);
      } else {
        const std::string name = std::filesystem::path(file).filename();
        print(puzzle_epd(game, puzzle, fmt::format("{}, game {}: {}", name, saved.number, saved.title())));
      }
    }
    flush_output();
  }

  void sum_up() {
    if (options_.report && settings_.json) {
      print_json({{"player", options_.player.empty() ? Json() : Json(options_.player)},
                  {"games", report_.games()},
                  {"trees", trees_json(report_, std::numeric_limits<int>::max(), options_.files)}});
    } else if (options_.report && report_.games() > 0) {
      std::string text = report_text(report_, options_.player, options_.files);
      // As comments, the report leaves the output a file of puzzles.
      if (options_.puzzles) {
        text.pop_back();
        system::replace_all(text, "\n", "\n# ");
      }
      print(options_.puzzles ? "# " + text + '\n' : text);
    }
    flush_output();
    if (errors_ > 0) complain(counted(errors_, "game is", "games are") + " left out for an error");
    if (!options_.puzzles) return;
    inform(fmt::format("{} from {}.", counted(puzzles_, "puzzle", "puzzles"),
                       counted(games_done_ - errors_, "game", "games")));
    if (unsettled_ > 0) {
      inform(fmt::format(
          "{} left out, since some move there is proved neither to win nor not to. A longer --time may settle it.",
          counted(unsettled_, "more missed win is", "more missed wins are")));
    }
  }

  void advance(double bytes) {
    const std::scoped_lock lock(progress_mutex_);
    bytes_done_ += bytes;
    const auto label = [this] { return counted(games_done_, "game", "games"); };
    if (total_bytes_ > 0) {
      display_.update(std::clamp(bytes_done_ / total_bytes_, 0.0, 1.0), label);
    } else {
      display_.update(label);
    }
  }

  const Settings& settings_;
  const AnalyseOptions& options_;
  const double total_bytes_;
  const engine::ProvingMemory memory_;
  probe::Tablebase tables_;

  ProgressDisplay display_;
  std::mutex progress_mutex_;
  double bytes_done_ = 0;
  std::atomic<std::size_t> games_done_ = 0;

  // `review_games` lets only one thread at a time reach the members below.
  std::size_t file_number_ = 0;
  std::optional<GameFile> file_;
  std::optional<system::SignalTrap> trap_;
  std::string a_player_;  // of a game that --player left out
  analysis::OpeningReport report_;
  analysis::SeenPositions seen_;
  std::size_t puzzles_ = 0;
  std::size_t unsettled_ = 0;
  std::size_t errors_ = 0;
  ExitStatus status_ = ExitStatus::kDone;
};

}  // namespace

ExitStatus run_analyse(const Settings& settings, const AnalyseOptions& options) {
  settings.rules();
  return AnalyseCommand(settings, options).run();
}

}  // namespace antibase::app
