#include <fmt/format.h>

#include "app/wording/answer.h"
#include "app/wording/diagram.h"
#include "core/fen.h"
#include "core/notation.h"
#include "game/saves/pgn.h"

namespace antibase::app {
namespace {

// The result must not be a draw.
std::string_view winner_name(const Position& position, Result result) {
  return color_name(winner_of(position.turn(), result).value_or(kWhite));
}

std::string ending_in_words(const Position& position, GameEnd end) {
  const std::string_view mover = color_name(position.turn());
  std::string cause = "neither side has a move";
  if (end.ending == Ending::kCheckmate) cause = fmt::format("{} is checkmated", mover);
  if (end.ending == Ending::kNothingLeft) cause = fmt::format("{} has nothing left", mover);
  if (end.ending == Ending::kOpponentHasNothingLeft)
    cause = fmt::format("{} has nothing left", color_name(opponent(position.turn())));
  if (end.ending == Ending::kStalemate) cause = fmt::format("{} has no move", mover);
  if (end.result == Result::kDraw) return fmt::format("The game is drawn: {}.", cause);
  return fmt::format("{} has won: {}.", winner_name(position, end.result), cause);
}

template <probe::Metric Measure>
std::string plies_or_dash(const std::optional<probe::Distance<Measure>>& distance) {
  return distance && distance->result != Result::kDraw ? std::to_string(distance->plies) : "-";
}

std::string move_table(const WordedAnswer& answer) {
  constexpr std::string_view kRow = "{:<9}{:<7}{:<13}{:>5} {:>4}\n";
  std::string text =
      fmt::format(kRow, "move", "uci", fmt::format("for {}", color_name(answer.position.turn())), "dtz", "dtw");
  for (const probe::RankedMove& move : answer.analysis.moves) {
    const std::optional<probe::Wdl> outcome = move.outcome();
    const std::optional<probe::Dtw> dtw = move.dtw_at_most();
    text += fmt::format(kRow, to_san(answer.position, move.move), to_uci(move.move),
                        outcome ? probe::wdl_name(*outcome) : "unknown",
                        (!move.dtz() && move.dtz_at_most() ? "<=" : "") + plies_or_dash(move.dtz_at_most()),
                        (dtw && !move.after.dtw ? "<=" : "") + plies_or_dash(dtw));
  }
  return text;
}

}  // namespace

std::string verdict_in_words(const Position& position, const probe::Verdict& verdict) {
  if (verdict.end) return ending_in_words(position, *verdict.end);
  if (verdict.dead) return "The game is drawn: neither side can win.";
  const std::string to_move = fmt::format("{} to move. ", color_name(position.turn()));
  if (!verdict.category) return to_move + "The result is unknown.";
  constexpr std::array kBySource{"", ", by a partial table", ", by a stored proof", ", as a search has just proved"};
  const char* const source = kBySource[static_cast<int>(verdict.source)];
  if (verdict.category == probe::Wdl::kDraw) return to_move + "The game is a draw" + source + '.';
  const std::string_view winner = winner_name(position, probe::result_of(*verdict.category));
  std::string length;
  if (const std::optional<probe::Dtw> dtw = verdict.dtw_or_bound())
    length = (verdict.dtw ? " in " : " in at most ") + counted(dtw->plies, "ply", "plies");
  std::string dtz;
  if (verdict.dtz) {
    dtz = fmt::format(" (dtz {}, halfmove clock {})", verdict.dtz->signed_plies(), position.halfmove_clock());
  } else if (verdict.dtz_at_most) {
    dtz = fmt::format(" (dtz at most {}, halfmove clock {})", verdict.dtz_at_most->plies, position.halfmove_clock());
  }
  if (verdict.category == probe::Wdl::kWin || verdict.category == probe::Wdl::kLoss)
    return fmt::format("{}{} wins{}{}{}.", to_move, winner, length, source, dtz);
  return fmt::format("{}{} would win{}, but the fifty-move rule draws{}.", to_move, winner, length, dtz);
}

std::string to_pgn(const Position& start, const std::vector<Move>& moves) {
  game::Game game(start);
  game.notes.set_tag("Event", "Best play");
  for (const Move move : moves) game.play(move, {});
  return game::to_pgn(game);
}

std::string to_text(const WordedAnswer& answer) {
  const probe::Verdict& verdict = answer.analysis.verdict;
  std::string text;
  if (answer.outcome)
    text = fmt::format("The game ended {}. {}.\n\n", result_text(answer.outcome), in_words(*answer.outcome));
  text += fmt::format("{}\n{}\n{}{}\n", diagram(answer.position), to_fen(answer.position),
                      answer.outcome && !verdict.end && !verdict.dead ? "Had it gone on: " : "",
                      verdict_in_words(answer.position, verdict));
  if (answer.estimate) {
    text +=
        fmt::format("The engine's estimate, which is not proved: {:+.2f} for {}, with {}.\n", *answer.estimate / 100.0,
                    color_name(answer.position.turn()), to_san(answer.position, answer.analysis.moves.front().move));
  }
  if (!answer.analysis.moves.empty()) text += "\n" + move_table(answer);
  if (answer.line) text += "\n" + to_pgn(answer.position, *answer.line);
  return text;
}

}  // namespace antibase::app
