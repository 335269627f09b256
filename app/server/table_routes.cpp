#include "app/server/table_routes.h"

#include <nlohmann/json.hpp>

#include "app/wording/advice.h"
#include "app/wording/table_summary.h"
#include "core/fen.h"
#include "core/input_error.h"
#include "core/notation.h"
#include "core/outcome.h"
#include "probe/proofs/proved_analysis.h"

namespace antibase {

ProbeAnswer TableRoutes::answer_for(std::span<const Position> game) {
  ProbeAnswer answer = answer_probe(settings_, tables_, game, false);
  const auto is_exact = [](const Verdict& one) { return one.dtz && one.dtw && !one.failure; };
  if (is_exact(answer.analysis.verdict) && std::ranges::all_of(answer.analysis.moves, is_exact, &RankedMove::after))
    return answer;
  // What was missing may have been built or proved since.
  if (count(game.back().men()) <= kMostMen) store_.rescan();
  tables_.proofs().rescan();
  return answer_probe(settings_, tables_, game, false);
}

ProbeAnswer TableRoutes::answer_in_game(std::span<const Position> game) {
  ProbeAnswer answer = answer_for(game);
  if (game.back().halfmove_clock() >= kFiftyMovePlies) answer.outcome = outcome_of(game);
  auto& [verdict, moves] = answer.analysis;
  if (!verdict.category || moves.empty() || answer.outcome) return answer;
  if (std::ranges::any_of(moves, &RankedMove::drawn_by_repetition) && moves.front().outcome() != verdict.category) {
    verdict = {.category = moves.front().outcome(), .source = verdict.source};
    answer.warn("without the repetition that is at hand, the result would be another");
  } else if (verdict.category != Wdl::kDraw && verdict.source != Source::kProof && !repeated_positions(game).empty()) {
    answer.warn("a position has occurred twice, and the tables do not see whether it must come again");
  }
  return answer;
}

Json TableRoutes::probe(std::span<const Position> game) { return to_json(answer_for(game)); }

std::set<FileId> TableRoutes::damaged_files(const Position& position) {
  store_.rescan();
  std::vector<Failure> failures = failures_of_probe(store_, position);
  failures.push_back(best_line(store_, position).failure);
  std::set<FileId> files;
  for (const Failure& failure : failures) {
    if (failure.fault == Fault::kDamagedFile) files.insert(failure.file);
  }
  return files;
}

Json TableRoutes::mainline(const Position& start) {
  Json json{{"mainline", Json::array()}};
  Position position = start;
  for (Json* latest = &json;;) {
    const ProbeAnswer answer = answer_for({&position, 1});
    const Verdict& verdict = answer.analysis.verdict;
    if (!verdict.dtz) {
      if (verdict.source == Source::kProof)
        throw Refusal(404, "a stored proof has this position, and only tables have its dtz");
      if (verdict.source == Source::kPartial) throw Refusal(404, with_advice(settings_, store_, {Fault::kOnlyBound}));
      throw Refusal(404, answer.reason.empty()
                             ? with_advice(settings_, store_, dtz_failure(store_, position, answer.analysis))
                             : answer.reason);
    }
    (*latest)["dtz"] = verdict.dtz->signed_plies();
    (*latest)["precise_dtz"] = verdict.dtz->signed_plies();
    if (verdict.end || verdict.category == Wdl::kDraw || position.halfmove_clock() >= kFiftyMovePlies) {
      const std::optional<Color> winner = winner_of(position.turn(), verdict.end.value_or(GameEnd{}).result);
      json["winner"] = winner ? Json(std::string(1, "wb"[*winner])) : Json();
      return json;
    }
    const Move move = answer.analysis.moves.front().move;
    latest = &json["mainline"].emplace_back(Json{{"uci", to_uci(move)}, {"san", to_san(position, move)}});
    position = position.after(move);
  }
}

std::vector<Move> TableRoutes::line_from(const Position& position, const ProbeAnswer& answer) {
  if (std::ranges::any_of(answer.analysis.moves, &RankedMove::drawn_by_repetition)) return {};
  if (answer.analysis.verdict.source == Source::kTable) return best_line(store_, position).moves;
  return answer_probe(settings_, tables_, {&position, 1}, true).line.value_or(std::vector<Move>());
}

Json TableRoutes::explore(std::span<const Position> game) {
  const Position& position = game.back();
  const ProbeAnswer answer = answer_in_game(game);
  Json json = to_json(answer);
  json["verdict"] = verdict_in_words(position, answer.analysis.verdict);
  json["undecided"] = answer.analysis.verdict.failure.fault == Fault::kUndecided ||
                      answer.analysis.verdict.failure.fault == Fault::kOnlyBound;
  json["material"] = position.material().name();
  for (std::size_t rank = 0; rank < answer.analysis.moves.size(); ++rank) {
    const RankedMove& move = answer.analysis.moves[rank];
    json["moves"][rank]["fen"] = to_fen(position.after(move.move));
    const std::optional<Wdl> outcome = move.outcome();
    json["moves"][rank]["own_category"] = outcome ? wdl_name(*outcome) : "unknown";
    const std::optional<Dtz> dtz = move.dtz();
    json["moves"][rank]["own_dtz"] = dtz ? Json(dtz->signed_plies()) : Json();
    if (const std::optional<Dtz> bound = move.dtz_at_most(); bound && !dtz)
      json["moves"][rank]["own_dtz_at_most"] = bound->signed_plies();
  }
  json["line"] = steps_json(position, line_from(position, answer));
  json["file_fault"] = answer.has_file_fault();
  const bool has_table = count(position.men()) <= kMostMen && !position.ended_by_material();
  json["stats"] = has_table ? stats_json(store_, position.rules(), position.board(), position.material()) : Json();
  return json;
}

Json TableRoutes::map(const Position& position, const std::string& square) {
  const Square origin = square_named(square).value_or(kNoSquare);
  const std::optional<Piece> man = origin != kNoSquare ? position.piece_at(origin) : std::nullopt;
  if (!man) throw InputError("no man stands on " + quote(square));
  Json json = Json::object();
  for (const Square target : Squares(position.board().squares_for(*man) & (~position.men() | bit(origin)))) {
    Setup setup = position.setup();
    setup.remove(origin);
    setup.put(*man, target);
    try {
      const Position moved(position.rules(), setup);
      if (moved.in_check(opponent(moved.turn()))) continue;
      Verdict verdict = judge(store_, moved);
      if (verdict.failure.fault == Fault::kMissingTable) verdict = analyse(store_, moved).verdict;
      if (!verdict.category || verdict.failure) continue;
      json[square_name(target)] = {{"category", wdl_name(*verdict.category)},
                                   {"dtw", verdict.dtw ? Json(verdict.dtw->signed_plies()) : Json()},
                                   {"fen", to_fen(moved)}};
      if (verdict.dtw_at_most) json[square_name(target)]["dtw_at_most"] = verdict.dtw_at_most->signed_plies();
    } catch (const InputError&) {
      // Royal kings cannot stand side by side.
      continue;
    }
  }
  return json;
}

}  // namespace antibase
