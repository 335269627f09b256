#include "app/wording/found_position.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "analysis/find/solution.h"
#include "app/output.h"
#include "app/wording/answer.h"
#include "core/fen.h"
#include "core/notation.h"
#include "core/words.h"
#include "game/saves/pgn.h"

namespace antibase::app {
namespace {

struct NamedDistance {
  const char* key;
  std::optional<int> signed_plies;
};

std::array<NamedDistance, 4> distances_of(const probe::Verdict& verdict) {
  const auto plies = [](const auto& distance) {
    return distance ? std::optional(distance->signed_plies()) : std::nullopt;
  };
  return {{{"dtz", plies(verdict.dtz)},
           {"dtw", plies(verdict.dtw)},
           {"dtz_at_most", plies(verdict.dtz_at_most)},
           {"dtw_at_most", plies(verdict.dtw_at_most)}}};
}

std::string epd_of(const analysis::SolvedPosition& solved) {
  const std::string fen = to_fen(solved.position);
  const std::vector<std::string_view> fields = split_words(fen);
  std::string text = fmt::format(R"({} bm {}; category "{}";)", text_of(Words(fields).first(4)),
                                 to_san(solved.position, solved.best_move), probe::wdl_name(solved.wdl));
  for (const auto& [name, plies] : distances_of(solved.verdict)) {
    if (plies && solved.wdl != probe::Wdl::kDraw) text += fmt::format(" {} {};", name, *plies);
  }
  text += fmt::format(R"( id "{}";)", solved.position.material().name());
  if (const Rules& rules = solved.position.rules(); &rules != &kAntichess)
    text += fmt::format(R"( variant "{}";)", rules.name);
  return text + '\n';
}

// A Lichess study takes a chapter's name from these tags.
std::string chapter_of(const analysis::SolvedPosition& solved, const std::vector<Move>& solution) {
  const Position& start = solved.position;
  const std::string title =
      fmt::format("{}, {} to move: {}", start.material().name(), color_name(start.turn()), probe::wdl_name(solved.wdl));
  game::Game game(start);
  game.notes.set_tag("Event", title);
  game.notes.set_tag("ChapterName", title);
  game.notes.comments.push_back(verdict_in_words(start, solved.verdict));
  for (const Move move : solution) game.play(move, {});
  return game::to_pgn(game);
}

Json json_of(const analysis::SolvedPosition& solved) {
  const Position& position = solved.position;
  Json json{{"fen", to_fen(position)},
            {"rules", position.rules().name},
            {"material", position.material().name()},
            {"category", probe::wdl_name(solved.wdl)}};
  for (const auto& [name, plies] : distances_of(solved.verdict)) {
    if (plies || !std::string_view(name).ends_with("most")) json[name] = plies ? Json(*plies) : Json();
  }
  json["uci"] = to_uci(solved.best_move);
  json["san"] = to_san(position, solved.best_move);
  return json;
}

}  // namespace

std::string report_on(probe::TableStore& store, const Position& position, ReportFormat format) {
  const analysis::SolvedPosition solved = analysis::solve_position(store, position);
  if (!format.json)
    return format.pgn ? chapter_of(solved, analysis::solution_of(store, solved)) + '\n' : epd_of(solved);
  Json json = json_of(solved);
  if (format.pgn) {
    const std::vector<Move> solution = analysis::solution_of(store, solved);
    for (const Move move : solution) json["line"].push_back(to_uci(move));
    json["pgn"] = chapter_of(solved, solution);
  }
  return json.dump() + '\n';
}

}  // namespace antibase::app
