#include "app/server/live_search.h"

#include "core/input_error.h"
#include "core/notation.h"

namespace antibase::app {

void refuse_if_over(std::span<const Position> game) {
  if (const std::optional<Outcome> outcome = outcome_of(game))
    throw InputError("the game is over. " + in_words(*outcome));
}

Json findings_json(const Position& position, const analysis::LiveFindings& findings) {
  Json moves = Json::array();
  for (const analysis::MoveFinding& finding : findings.moves) {
    if (finding.was_known) continue;
    moves.push_back({{"uci", to_uci(finding.move)},
                     {"result", result_json(finding.result)},
                     {"estimate", !finding.result && finding.estimate ? Json(*finding.estimate) : Json()}});
    if (moves.size() <= analysis::kLeadingMoves) moves.back()["line"] = steps_json(position, finding.line);
  }
  return {
      {"result", result_json(findings.result)}, {"depth", findings.depth}, {"nodes", findings.nodes}, {"moves", moves}};
}

bool search_live(Task& task, analysis::Analyst& analyst, analysis::Explorer& explorer, std::span<const Position> game,
                 std::uint64_t most_nodes, const std::function<void(const analysis::LiveFindings&)>& on_findings) {
  const auto publish = [&](const analysis::LiveFindings& findings) {
    if (on_findings) on_findings(findings);
    task.publish(findings_json(game.back(), findings));
  };
  return analysis::analyse_live(analyst, game, explorer.answer(game, {.counts_repetition = true}).analysis,
                                task.stop_condition(), publish, most_nodes);
}

}  // namespace antibase::app
