#include <fmt/format.h>

#include "app/diagram.h"
#include "app/probe_answer.h"
#include "core/fen.h"
#include "core/notation.h"

namespace antibase {
namespace {

Color winner_of(const Position& position, Result result) {
  return result == Result::kWin ? position.turn() : opponent(position.turn());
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
  return fmt::format("{} has won: {}.", color_name(winner_of(position, end.result)), cause);
}

std::string verdict_in_words(const Position& position, const Verdict& verdict) {
  if (verdict.end) return ending_in_words(position, *verdict.end);
  const std::string to_move = fmt::format("{} to move. ", color_name(position.turn()));
  if (!verdict.category) return to_move + "The result is unknown.";
  if (verdict.category == Wdl::kDraw) return to_move + "The game is a draw.";
  const std::string_view winner = color_name(winner_of(position, result_of(*verdict.category)));
  const std::string length = verdict.dtw ? " in " + counted(verdict.dtw->plies, "ply", "plies") : "";
  const std::string dtz =
      verdict.dtz ? fmt::format(" (dtz {}, halfmove clock {})", verdict.dtz->signed_plies(), position.halfmove_clock())
                  : "";
  if (verdict.category == Wdl::kWin || verdict.category == Wdl::kLoss)
    return fmt::format("{}{} wins{}{}.", to_move, winner, length, dtz);
  return fmt::format("{}{} would win{}, but the fifty-move rule draws{}.", to_move, winner, length, dtz);
}

std::string plies_or_dash(const std::optional<Distance>& distance) {
  return distance && distance->result != Result::kDraw ? std::to_string(distance->plies) : "-";
}

std::string move_table(const ProbeAnswer& answer) {
  constexpr std::string_view kRow = "{:<9}{:<7}{:<13}{:>5}{:>5}\n";
  std::string text =
      fmt::format(kRow, "move", "uci", fmt::format("for {}", color_name(answer.position.turn())), "dtz", "dtw");
  for (const RankedMove& move : answer.analysis.moves) {
    const std::optional<Wdl> outcome = move.outcome();
    const std::optional<Distance>& dtw = move.after.dtw;
    text += fmt::format(kRow, to_san(answer.position, move.move), to_uci(move.move),
                        outcome ? wdl_name(*outcome) : "unknown", plies_or_dash(move.dtz()),
                        plies_or_dash(dtw ? std::optional(dtw->one_ply_earlier()) : dtw));
  }
  return text;
}

std::string_view result_tag(const Position& position) {
  const std::optional<GameEnd> end = game_end(position);
  if (!end) return position.halfmove_clock() >= kFiftyMovePlies ? "1/2-1/2" : "*";
  if (end->result == Result::kDraw) return "1/2-1/2";
  return winner_of(position, end->result) == kWhite ? "1-0" : "0-1";
}

}  // namespace

std::string to_pgn(const Position& start, const std::vector<Move>& moves) {
  std::vector<std::string> words;
  Position position = start;
  for (const Move move : moves) {
    std::string number;
    if (position.turn() == kWhite || words.empty())
      number = std::to_string(position.move_number()) + (position.turn() == kWhite ? ". " : "... ");
    words.push_back(number + to_san(position, move));
    position = position.after(move);
  }
  words.emplace_back(result_tag(position));

  std::string variant(start.rules().name);
  variant[0] = static_cast<char>(variant[0] - 'a' + 'A');
  std::string text = fmt::format(
      "[Event \"Best play\"]\n[Site \"?\"]\n[Date \"????.??.??\"]\n[Round \"-\"]\n[White \"?\"]\n[Black \"?\"]\n"
      "[Result \"{}\"]\n[Variant \"{}\"]\n[SetUp \"1\"]\n[FEN \"{}\"]\n",
      result_tag(position), variant, to_fen(start));
  constexpr std::size_t kLineWidth = 79;
  std::size_t column = kLineWidth;
  for (const std::string& word : words) {
    const bool fits = column + 1 + word.size() <= kLineWidth;
    column = fits ? column + 1 + word.size() : word.size();
    text += (fits ? " " : "\n") + word;
  }
  return text + "\n";
}

std::string to_text(const ProbeAnswer& answer) {
  std::string text = fmt::format("{}\n{}\n{}\n", diagram(answer.position), to_fen(answer.position),
                                 verdict_in_words(answer.position, answer.analysis.verdict));
  if (!answer.analysis.moves.empty()) text += "\n" + move_table(answer);
  if (answer.line) text += "\n" + to_pgn(answer.position, *answer.line);
  return text;
}

}  // namespace antibase
