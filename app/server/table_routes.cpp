#include "app/server/table_routes.h"

#include <nlohmann/json.hpp>

#include "app/wording/advice.h"
#include "app/wording/answer.h"
#include "app/wording/table_summary.h"
#include "core/fen.h"
#include "core/input_error.h"
#include "core/notation.h"

namespace antibase::app {
namespace {

std::string why_it_has_no_dtz(const Settings& settings, probe::TableStore& store, const probe::Answer& answer) {
  const probe::Source source = answer.analysis.verdict.source;
  if (source == probe::Source::kProof) return "a stored proof has this position, and only tables have its dtz";
  if (source == probe::Source::kPartial) return with_advice(settings, store, {probe::Fault::kOnlyBound});
  return with_advice(settings, store,
                     answer.failure ? answer.failure : probe::dtz_failure(store, answer.position, answer.analysis));
}

// Null if the position has no table that can be read.
Json stats_json(probe::TableStore& store, const Position& position) try {
  if (count(position.men()) > probe::kMostMen || position.ended_by_material()) return {};
  return to_json(analysis::summarise_table(store, position.rules(), position.board(), position.material()));
} catch (const probe::MissingAnswer&) {
  return {};
}

}  // namespace

Json TableRoutes::probe(std::span<const Position> game) {
  return to_json(WordedAnswer(settings_, store_, explorer_.answer(game)));
}

Json TableRoutes::mainline(const Position& start) {
  const analysis::Mainline line = explorer_.mainline(start);
  if (line.unmeasured) throw Refusal(404, why_it_has_no_dtz(settings_, store_, *line.unmeasured));
  Json steps = Json::array();
  Position position = start;
  for (const auto& [move, dtz] : line.steps) {
    steps.push_back({{"uci", to_uci(move)},
                     {"san", to_san(position, move)},
                     {"dtz", dtz.signed_plies()},
                     {"precise_dtz", dtz.signed_plies()}});
    position = position.after(move);
  }
  return {{"mainline", steps},
          {"dtz", line.dtz.signed_plies()},
          {"precise_dtz", line.dtz.signed_plies()},
          {"winner", line.winner ? Json(std::string(1, "wb"[*line.winner])) : Json()}};
}

Json TableRoutes::explore(std::span<const Position> game) {
  const Position& position = game.back();
  const WordedAnswer answer(settings_, store_, explorer_.answer(game, {.counts_repetition = true}));
  Json json = to_json(answer);
  json["verdict"] = verdict_in_words(position, answer.analysis.verdict);
  json["undecided"] = answer.analysis.verdict.failure.fault == probe::Fault::kUndecided ||
                      answer.analysis.verdict.failure.fault == probe::Fault::kOnlyBound;
  json["rules"] = position.rules().name;
  json["material"] = position.material().name();
  for (std::size_t rank = 0; rank < answer.analysis.moves.size(); ++rank) {
    const probe::RankedMove& move = answer.analysis.moves[rank];
    json["moves"][rank]["fen"] = to_fen(position.after(move.move));
    const std::optional<probe::Wdl> outcome = move.outcome();
    json["moves"][rank]["own_category"] = outcome ? probe::wdl_name(*outcome) : "unknown";
    const std::optional<probe::Dtz> dtz = move.dtz();
    json["moves"][rank]["own_dtz"] = dtz ? Json(dtz->signed_plies()) : Json();
    if (const std::optional<probe::Dtz> bound = move.dtz_at_most(); bound && !dtz)
      json["moves"][rank]["own_dtz_at_most"] = bound->signed_plies();
  }
  json["line"] = steps_json(position, explorer_.best_play(answer));
  json["file_fault"] = answer.has_file_fault();
  json["stats"] = stats_json(store_, position);
  return json;
}

Json TableRoutes::map(const Position& position, const std::string& square) {
  const std::optional<Square> origin = square_named(square);
  if (!origin) throw InputError("no man stands on " + quote(square));
  Json json = Json::object();
  for (const auto& [target, moved] : explorer_.verdicts_with_man_moved(position, *origin)) {
    const probe::Verdict& verdict = moved.verdict;
    Json& entry =
        json[square_name(target)] = {{"category", verdict.category ? probe::wdl_name(*verdict.category) : "unknown"},
                                     {"dtw", verdict.dtw ? Json(verdict.dtw->signed_plies()) : Json()},
                                     {"fen", to_fen(moved.position)}};
    if (verdict.dtw_at_most) entry["dtw_at_most"] = verdict.dtw_at_most->signed_plies();
  }
  return json;
}

}  // namespace antibase::app
