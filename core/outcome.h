// How a whole game has ended, repetition and the fifty-move rule included.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/position.h"

namespace antibase::inline core {

enum class Cause : std::uint8_t {
  // These follow from the moves.
  kCheckmate,
  kNothingLeft,
  kStalemate,
  kDoubleStalemate,
  kRepetition,
  kFiftyMoves,
  kDeadPosition,

  // These do not.
  kTime,
  kIllegalMove,
  kCrash,
  kStall,
  kResignation,
  kAdjudication,
  kUnrecorded,  // a file gives the result and no more
};

struct Outcome {
  std::optional<Color> winner;
  Cause cause = Cause::kUnrecorded;

  bool is_on_the_board() const { return cause <= Cause::kDeadPosition; }
  bool operator==(const Outcome&) const = default;
};

// The end of the game in which a repetition can lie: its positions since the last zeroing move, within the span of the
// fifty-move rule. A zeroing move is one that resets the halfmove clock.
std::span<const Position> since_zeroing(std::span<const Position> game);

// The ply of the last zeroing move. Two positions of a game have the same exactly when no such move lies between them.
inline std::int64_t last_zeroing_ply(const Position& position) {
  return (std::int64_t{2} * position.move_number()) + position.turn() - position.halfmove_clock();
}

// Whether the game's last position has come up three times.
bool is_third_repetition(std::span<const Position> game);

// The outcome that the rules give, or nothing if the game goes on. `game` holds every position from the start.
std::optional<Outcome> outcome_of(std::span<const Position> game);

// The outcome when the side to move runs out of time. It loses, unless its opponent cannot win.
Outcome outcome_on_timeout(const Position& position);

// The winner, given the result for the side to move, or nothing for a draw.
std::optional<Color> winner_of(Color turn, Result result);

// As in "1-0", or "*" for a game that goes on.
std::string_view result_text(const std::optional<Outcome>& outcome);

// As in "White wins: Black ran out of time".
std::string in_words(const Outcome& outcome);

}  // namespace antibase::inline core
