// antibase analyse
#include <fmt/format.h>

#include <map>
#include <nlohmann/json.hpp>

#include "analysis/review/annotation.h"
#include "app/commands/commands.h"
#include "app/game_files.h"
#include "app/output.h"
#include "app/progress_display.h"
#include "app/wording/advice.h"
#include "app/wording/review_summary.h"
#include "core/notation.h"
#include "core/words.h"
#include "game/saves/pgn.h"
#include "game/saves/save_file.h"
#include "system/parallel.h"

namespace antibase::app {
namespace {

// All that is printed for one game.
struct ReviewedGame {
  Json json;
  std::vector<std::string> complaints{};
  ExitStatus status = ExitStatus::kDone;
};

void add_review(Json& json, const game::Game& game, const analysis::GameReview& review) {
  const auto name_of = [](const std::optional<Result>& result) {
    return result ? probe::wdl_name(probe::wdl_of(*result)) : "unknown";
  };
  json["summary"] = review_summary(game, review);
  json["losing_ply"] = review.losing_ply ? Json(*review.losing_ply + 1) : Json();
  Json& categories = json["categories"] = Json::array();
  for (const std::optional<Result>& result : review.results) categories.push_back(name_of(result));
  Json& mistakes = json["mistakes"] = Json::array();
  for (const analysis::Mistake& mistake : review.mistakes) {
    mistakes.push_back({{"ply", mistake.ply + 1},
                        {"move", to_uci(game.moves()[mistake.ply].move)},
                        {"before", name_of(mistake.before)},
                        {"after", name_of(mistake.after)},
                        {"better", to_uci(mistake.better.front())}});
  }
  Json& hidden = json["hidden_mistakes"] = Json::array();
  for (const analysis::HiddenMistake& mistake : review.hidden_mistakes) {
    Json plies = Json::array();
    for (const std::size_t ply : mistake.plies) plies.push_back(ply + 1);
    hidden.push_back({{"ply", mistake.first_ply + 1},
                      {"better", mistake.better.empty() ? Json() : Json(to_uci(mistake.better.front()))},
                      {"plies", plies},
                      {"before", name_of(mistake.before)},
                      {"after", name_of(mistake.after)}});
  }
}

class FileAnalysis {
 public:
  FileAnalysis(const Settings& settings, const AnalyseOptions& options, const GameFile& file)
      : settings_(settings),
        options_(options),
        games_(file.games()),
        side_by_side_(static_cast<int>(std::min<std::size_t>(settings.threads(), games_.size()))),
        memory_(proving_memory(options.memory_bytes, settings.threads())),
        tables_(settings.folders(), memory_.cache_bytes) {}

  ExitStatus run() {
    system::parallel_for(games_.size(), side_by_side_, [this](std::size_t place, int /*thread*/) {
      ReviewedGame reviewed = review(place + 1);
      // Games may finish in any order. Each is written as soon as all the games before it in the file have been.
      const std::scoped_lock lock(mutex_);
      waiting_.emplace(place, std::move(reviewed));
      while (waiting_.contains(written_)) write(waiting_.extract(written_++).mapped());
    });
    return status_;
  }

 private:
  ReviewedGame review(std::size_t number) {
    // Start with the game's original text, which is written unchanged if the game cannot be analysed.
    ReviewedGame reviewed{{{"game", number},
                           {"title", games_.title(number)},
                           {"pgn", std::string(trimmed(games_.text_of(number))) + '\n'}}};
    if (const std::string_view text = games_.text_before(number); !text.empty()) reviewed.json["text_before"] = text;
    if (const std::string_view text = number == games_.size() ? games_.text_before(number + 1) : ""; !text.empty())
      reviewed.json["text_after"] = text;
    double share_shown = 0;
    try {
      game::LoadedGame loaded = games_.load(number, settings_.rules_choice());
      reviewed.complaints = loaded.notices;
      std::erase(reviewed.complaints, game::kTextAfterGame);
      engine::Prover prover(tables_, settings_.threads() / side_by_side_, memory_.search_bytes / side_by_side_);
      const double share = 1 / static_cast<double>(loaded.game.positions().size());
      const auto limits = [this](int effort) {
        return engine::ProofSearchLimits{.deadline = system::deadline_in(system::time_of(effort * options_.seconds))};
      };
      const analysis::GameReview review =
          analysis::review_game(loaded.game, prover, limits, [&](const analysis::GameReview& /*so_far*/) {
            share_shown += share;
            advance(share);
          });
      for (const probe::FileError& fault : tables_.proofs().faults_for(loaded.game.start()))
        warn_once(with_advice(settings_, fault));
      analysis::annotate(loaded.game, review, review_summary(loaded.game, review));
      add_review(reviewed.json, loaded.game, review);
      reviewed.json["pgn"] = game::to_pgn(loaded.game);
    } catch (const std::runtime_error& error) {
      reviewed.json["error"] = reviewed.complaints.emplace_back(with_advice(settings_, error));
      reviewed.status =
          dynamic_cast<const InputError*>(&error) != nullptr ? ExitStatus::kBadInput : ExitStatus::kNotDone;
    }
    advance(1 - share_shown);
    return reviewed;
  }

  void advance(double games) {
    const std::scoped_lock lock(mutex_);
    games_done_ += games;
    display_.update(std::min(1.0, games_done_ / static_cast<double>(games_.size())),
                    [this] { return fmt::format("{}/{} games", written_, games_.size()); });
  }

  void write(const ReviewedGame& reviewed) {
    const Json& json = reviewed.json;
    display_.clear();
    if (settings_.json) {
      print_json(json);
    } else {
      if (json.contains("text_before")) print(json["text_before"].get<std::string>() + "\n\n");
      print(json["pgn"].get<std::string>() + '\n');
      if (json.contains("text_after")) print(json["text_after"].get<std::string>() + '\n');
    }
    flush_output();
    for (const std::string& complaint : reviewed.complaints) {
      complain(fmt::format("{}: game {}: {}", options_.file, written_, complaint));
    }
    if (!settings_.json && json.contains("summary")) {
      inform(fmt::format("Game {} ({}): {}", written_, json["title"].get<std::string>(),
                         json["summary"].get<std::string>()));
    }
    status_ = std::max(status_, reviewed.status);
  }

  const Settings& settings_;
  const AnalyseOptions& options_;
  const game::SavedGames& games_;
  const int side_by_side_;
  const engine::ProvingMemory memory_;
  probe::Tablebase tables_;

  // Guards all the members below.
  std::mutex mutex_;
  ProgressDisplay display_;
  std::map<std::size_t, ReviewedGame> waiting_;
  std::size_t written_ = 0;
  double games_done_ = 0;
  ExitStatus status_ = ExitStatus::kDone;
};

}  // namespace

ExitStatus run_analyse(const Settings& settings, const AnalyseOptions& options) {
  settings.rules();
  const GameFile file = options.file == "-"
                            ? GameFile("standard input", game::read_save(system::File::standard_input()))
                            : GameFile(options.file);
  return FileAnalysis(settings, options, file).run();
}

}  // namespace antibase::app
