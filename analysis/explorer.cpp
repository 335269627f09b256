#include "analysis/explorer.h"

#include <algorithm>

#include "core/input_error.h"

namespace antibase::analysis {
namespace {

std::optional<Position> legal_position(const Rules& rules, const Setup& setup) try {
  const Position position(rules, setup);
  return position.in_check(opponent(position.turn())) ? std::nullopt : std::optional(position);
} catch (const InputError&) {
  // The constructor refuses some setups, such as royal kings that stand side by side.
  return std::nullopt;
}

}  // namespace

probe::Answer Explorer::answer(std::span<const Position> game, const probe::AnswerOptions& options) {
  probe::Answer first = tables_.answer(game, options);
  const auto is_exact = [](const probe::Verdict& verdict) { return verdict.dtz && verdict.dtw && !verdict.failure; };
  if (is_exact(first.analysis.verdict) &&
      std::ranges::all_of(first.analysis.moves, is_exact, &probe::RankedMove::after))
    return first;
  if (count(game.back().men()) <= probe::kMostMen) tables_.store().rescan();
  tables_.proofs().rescan();
  return tables_.answer(game, options);
}

std::vector<Move> Explorer::best_play(const probe::Answer& answer) {
  if (std::ranges::any_of(answer.analysis.moves, &probe::RankedMove::drawn_by_repetition)) return {};
  if (answer.analysis.verdict.source == probe::Source::kTable)
    return probe::best_line(tables_.store(), answer.position).moves;
  return tables_.answer({&answer.position, 1}, {.with_line = true}).line.value_or(std::vector<Move>());
}

Mainline Explorer::mainline(const Position& start) {
  Mainline line;
  for (Position position = start;; position = position.after(line.steps.back().move)) {
    probe::Answer found = answer({&position, 1});
    const probe::Verdict& verdict = found.analysis.verdict;
    if (!verdict.dtz) {
      line.unmeasured = std::move(found);
      return line;
    }
    (line.steps.empty() ? line.dtz : line.steps.back().dtz_after) = *verdict.dtz;
    if (verdict.end || verdict.category == probe::Wdl::kDraw || position.halfmove_clock() >= kFiftyMovePlies) {
      line.winner = winner_of(position.turn(), verdict.end.value_or(GameEnd{}).result);
      return line;
    }
    line.steps.push_back({found.analysis.moves.front().move, {}});
  }
}

std::map<Square, MovedMan> Explorer::verdicts_with_man_moved(const Position& position, Square origin) {
  const std::optional<Piece> man = position.piece_at(origin);
  if (!man) throw InputError("no man stands on " + quote(square_name(origin)));
  std::map<Square, MovedMan> verdicts;
  for (const Square target : Squares(position.board().squares_for(*man) & (~position.men() | bit(origin)))) {
    Setup setup = position.setup();
    setup.remove(origin);
    setup.put(*man, target);
    const std::optional<Position> moved = legal_position(position.rules(), setup);
    if (!moved) continue;
    // Try the position's own table first, because that is much faster than probing every move.
    probe::Verdict verdict = probe::judge(tables_.store(), *moved);
    if (verdict.failure.fault == probe::Fault::kMissingTable) verdict = tables_.answer({&*moved, 1}).analysis.verdict;
    verdicts.emplace(target,
                     MovedMan{*moved, probe::is_file_fault(verdict.failure.fault) ? probe::Verdict() : verdict});
  }
  return verdicts;
}

}  // namespace antibase::analysis
