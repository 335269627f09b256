#include "app/commands/annotated_games.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "analysis/review/annotation.h"
#include "app/output.h"
#include "app/wording/review_summary.h"
#include "core/notation.h"
#include "core/words.h"
#include "game/saves/pgn.h"

namespace antibase::app {
namespace {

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

}  // namespace

void print_annotated(const Settings& settings, analysis::ReviewedGame& reviewed, const std::string& file,
                     const std::string& error, bool names_file) {
  const game::SavedGame& saved = reviewed.source.saved;
  const std::string text_after = saved.is_last && !saved.is_too_long ? saved.text_after : "";
  std::string pgn = saved.is_too_long ? "" : std::string(trimmed(saved.text)) + '\n';
  std::string summary;
  if (reviewed.findings) {
    game::Game& game = reviewed.findings->loaded.game;
    summary = review_summary(game, reviewed.findings->review);
    analysis::annotate(game, reviewed.findings->review, summary);
    pgn = game::to_pgn(game);
  }
  if (settings.json) {
    Json json{{"file", file}, {"game", saved.number}, {"title", saved.title()}, {"pgn", pgn}};
    if (!saved.text_before.empty()) json["text_before"] = saved.text_before;
    if (!text_after.empty()) json["text_after"] = text_after;
    if (reviewed.findings) add_review(json, reviewed.findings->loaded.game, reviewed.findings->review);
    if (!reviewed.findings) json["error"] = error;
    print_json(json);
  } else {
    if (!saved.text_before.empty()) print(saved.text_before + "\n\n");
    print(pgn + '\n');
    if (!text_after.empty()) print(text_after + '\n');
  }
  flush_output();
  if (!reviewed.findings) return;
  for (const std::string& notice : reviewed.findings->loaded.notices) {
    if (notice != game::kTextAfterGame) complain(fmt::format("{}: game {}: {}", file, saved.number, notice));
  }
  if (!settings.json)
    inform(fmt::format("{}Game {} ({}): {}", names_file ? file + ": " : "", saved.number, saved.title(), summary));
}

}  // namespace antibase::app
