#include <fmt/format.h>
#include <fmt/ranges.h>

#include <nlohmann/json.hpp>

#include "app/wording/answer.h"
#include "core/fen.h"
#include "core/notation.h"

namespace antibase::app {
namespace {

template <probe::Metric Measure>
Json plies_or_null(const std::optional<probe::Distance<Measure>>& distance) {
  return distance ? Json(distance->signed_plies()) : Json();
}

void add_verdict(Json& json, const probe::Verdict& verdict) {
  const std::optional<GameEnd>& end = verdict.end;
  json["checkmate"] = end && end->ending == Ending::kCheckmate;
  json["stalemate"] = end && (end->ending == Ending::kStalemate || end->ending == Ending::kDoubleStalemate);
  json["variant_win"] = end && end->result == Result::kWin;
  json["variant_loss"] = end && end->result == Result::kLoss;
  json["insufficient_material"] = verdict.dead;
  json["dtz"] = plies_or_null(verdict.dtz);
  json["precise_dtz"] = plies_or_null(verdict.dtz);
  if (verdict.dtz_at_most && !verdict.dtz) json["dtz_at_most"] = verdict.dtz_at_most->signed_plies();
  json["dtm"] = nullptr;
  json["dtw"] = plies_or_null(verdict.dtw);
  if (verdict.dtw_at_most && !verdict.dtw) json["dtw_at_most"] = verdict.dtw_at_most->signed_plies();
  json["dtc"] = nullptr;
  json["category"] = verdict.category ? probe::wdl_name(*verdict.category) : "unknown";
}

}  // namespace

Json to_json(const WordedAnswer& answer) {
  Json json;
  const probe::Verdict& verdict = answer.analysis.verdict;
  add_verdict(json, verdict);
  json["source"] = verdict.category ? Json(verdict.source_name()) : Json();
  if (answer.estimate) json["estimate"] = *answer.estimate;
  if (answer.outcome) {
    json["result"] = result_text(answer.outcome);
    json["outcome"] = in_words(*answer.outcome);
  }
  if (!answer.reason.empty()) json["reason"] = answer.reason;
  std::vector<std::string> warnings = answer.proof_warnings;
  if (!answer.warning.empty()) warnings.push_back(answer.warning);
  if (!warnings.empty()) json["warning"] = fmt::to_string(fmt::join(warnings, "; "));
  json["fen"] = to_fen(answer.position);
  if (answer.line) {
    json["line"] = Json::array();
    for (const Move move : *answer.line) json["line"].push_back(to_uci(move));
    json["pgn"] = to_pgn(answer.position, *answer.line);
  }
  Json& moves = json["moves"] = Json::array();
  for (const probe::RankedMove& move : answer.analysis.moves) {
    Json& entry = moves.emplace_back();
    entry["uci"] = to_uci(move.move);
    entry["san"] = to_san(answer.position, move.move);
    entry["zeroing"] = move.zeroing;
    entry["conversion"] = move.conversion;
    add_verdict(entry, move.after);
  }
  return json;
}

}  // namespace antibase::app
