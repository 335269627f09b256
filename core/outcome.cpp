#include "core/outcome.h"

#include <algorithm>

#include "core/dead_position.h"
#include "core/legal_moves.h"

namespace antibase::inline core {

std::optional<Color> winner_of(Color turn, Result result) {
  if (result == Result::kDraw) return std::nullopt;
  return result == Result::kWin ? turn : opponent(turn);
}

std::span<const Position> since_zeroing(std::span<const Position> game) {
  return game.last(std::min<std::size_t>(game.size(), std::min(game.back().halfmove_clock(), kFiftyMovePlies) + 1));
}

bool is_third_repetition(std::span<const Position> game) {
  return std::ranges::count_if(since_zeroing(game),
                               [&](const Position& earlier) { return earlier.repeats(game.back()); }) >= 3;
}

std::optional<Outcome> outcome_of(std::span<const Position> game) {
  const Position& last = game.back();
  if (const std::optional<GameEnd> end = game_end(last)) {
    constexpr std::array kByEnding{Cause::kCheckmate, Cause::kNothingLeft, Cause::kNothingLeft, Cause::kStalemate,
                                   Cause::kDoubleStalemate};
    return Outcome{winner_of(last.turn(), end->result), kByEnding[static_cast<int>(end->ending)]};
  }
  if (is_dead(last)) return Outcome{{}, Cause::kDeadPosition};
  if (is_third_repetition(game)) return Outcome{{}, Cause::kRepetition};
  if (last.halfmove_clock() >= kFiftyMovePlies) return Outcome{{}, Cause::kFiftyMoves};
  return std::nullopt;
}

Outcome outcome_on_timeout(const Position& position) {
  const Color other = opponent(position.turn());
  return {cannot_win(position, other) ? std::nullopt : std::optional(other), Cause::kTime};
}

std::string_view result_text(const std::optional<Outcome>& outcome) {
  if (!outcome) return "*";
  if (!outcome->winner) return "1/2-1/2";
  return outcome->winner == kWhite ? "1-0" : "0-1";
}

std::string in_words(const Outcome& outcome) {
  const Color winner = outcome.winner.value_or(kWhite);
  std::string result = outcome.winner ? std::string(color_name(winner)) + " wins" : "Draw";
  const std::string loser = ": " + std::string(color_name(opponent(winner)));
  switch (outcome.cause) {
    case Cause::kCheckmate: return result + " by checkmate";
    case Cause::kNothingLeft: return result + " by having nothing left";
    case Cause::kStalemate: return result + " by stalemate";
    case Cause::kDoubleStalemate: return result + ": neither side has a move";
    case Cause::kRepetition: return result + " by repetition";
    case Cause::kFiftyMoves: return result + " by the fifty-move rule";
    case Cause::kDeadPosition: return result + ": neither side can win";
    case Cause::kTime:
      return result + (outcome.winner ? loser + " ran out of time" : ": a flag fell, and the other side cannot win");
    case Cause::kIllegalMove: return result + loser + " made an illegal move";
    case Cause::kCrash: return result + loser + " crashed";
    case Cause::kStall: return result + loser + " stopped answering";
    case Cause::kResignation: return result + loser + " resigned";
    case Cause::kAdjudication: return result + " by the tables";
    case Cause::kUnrecorded: break;
  }
  return result;
}

}  // namespace antibase::inline core
