#include "app/wording/found_position.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "app/output.h"
#include "app/wording/answer.h"
#include "core/fen.h"
#include "core/notation.h"
#include "core/words.h"
#include "game/saves/pgn.h"
#include "probe/verdict.h"

namespace antibase {
namespace {

struct Solved {
  Position position;
  Verdict verdict;
  Wdl wdl;
  Move move;

  // With their signs, by their names in JSON.
  std::array<std::pair<const char*, std::optional<int>>, 4> distances() const {
    const auto plies = [](const auto& distance) {
      return distance ? std::optional(distance->signed_plies()) : std::nullopt;
    };
    return {{{"dtz", plies(verdict.dtz)},
             {"dtw", plies(verdict.dtw)},
             {"dtz_at_most", plies(verdict.dtz_at_most)},
             {"dtw_at_most", plies(verdict.dtw_at_most)}}};
  }
};

std::string epd_of(const Solved& solved) {
  const std::string fen = to_fen(solved.position);
  const std::vector<std::string_view> fields = split_words(fen);
  std::string text = fmt::format(R"({} bm {}; category "{}";)", text_of(Words(fields).first(4)),
                                 to_san(solved.position, solved.move), wdl_name(solved.wdl));
  for (const auto& [name, plies] : solved.distances()) {
    if (plies && solved.wdl != Wdl::kDraw) text += fmt::format(" {} {};", name, *plies);
  }
  text += fmt::format(R"( id "{}";)", solved.position.material().name());
  if (const Rules& rules = solved.position.rules(); &rules != &kAntichess)
    text += fmt::format(R"( variant "{}";)", rules.name);
  return text + '\n';
}

// A draw's is its one move.
std::vector<Move> solution_of(TableStore& store, const Solved& solved) {
  if (solved.wdl == Wdl::kDraw) return {solved.move};
  const Line line = best_line(store, solved.position);
  if (line.failure) throw MissingAnswer(line.failure, store.describe(line.failure));
  return line.moves;
}

// A Lichess study takes a chapter's name from these tags.
std::string chapter_of(const Solved& solved, const std::vector<Move>& solution) {
  const Position& start = solved.position;
  const std::string title =
      fmt::format("{}, {} to move: {}", start.material().name(), color_name(start.turn()), wdl_name(solved.wdl));
  Game game(start);
  game.notes.set_tag("Event", title);
  game.notes.set_tag("ChapterName", title);
  game.notes.comments.push_back(verdict_in_words(start, solved.verdict));
  for (const Move move : solution) game.play(move, {});
  return to_pgn(game);
}

Json json_of(const Solved& solved) {
  const Position& position = solved.position;
  Json json{{"fen", to_fen(position)},
            {"rules", position.rules().name},
            {"material", position.material().name()},
            {"category", wdl_name(solved.wdl)}};
  for (const auto& [name, plies] : solved.distances()) {
    if (plies || !std::string_view(name).ends_with("most")) json[name] = plies ? Json(*plies) : Json();
  }
  json["uci"] = to_uci(solved.move);
  json["san"] = to_san(position, solved.move);
  return json;
}

}  // namespace

std::string report_on(TableStore& store, const Position& position, ReportFormat format) {
  const Verdict verdict = judge(store, position);
  if (!verdict.wdl || is_file_fault(verdict.failure.fault))
    throw MissingAnswer(verdict.failure, store.describe(verdict.failure));
  const Solved solved{position, verdict, *verdict.wdl,
                      store.require(best_move(store, position, result_of(*verdict.wdl)))};
  if (!format.json) return format.pgn ? chapter_of(solved, solution_of(store, solved)) + '\n' : epd_of(solved);
  Json json = json_of(solved);
  if (format.pgn) {
    const std::vector<Move> solution = solution_of(store, solved);
    for (const Move move : solution) json["line"].push_back(to_uci(move));
    json["pgn"] = chapter_of(solved, solution);
  }
  return json.dump() + '\n';
}

}  // namespace antibase
