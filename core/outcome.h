// How a whole game has ended, repetition and the fifty-move rule included.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "core/position.h"

namespace antibase {

enum class Cause : std::uint8_t {
  // On the board.
  kCheckmate,
  kNothingLeft,
  kStalemate,
  kDoubleStalemate,
  kRepetition,
  kFiftyMoves,
  kDeadPosition,

  // Off it.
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

// The game's positions from its last zeroing move on, as far back as the fifty-move rule lets one repeat.
std::span<const Position> since_zeroing(std::span<const Position> game);

// It is the same for two positions of a game exactly when no zeroing move lies between them.
inline std::int64_t last_zeroing_ply(const Position& position) {
  return (std::int64_t{2} * position.move_number()) + position.turn() - position.halfmove_clock();
}

// Whether the game's last position has come up three times.
bool is_third_repetition(std::span<const Position> game);

// By the rules alone. The game holds every position from its start.
std::optional<Outcome> outcome_of(std::span<const Position> game);

// For the side to move, which loses unless the other cannot win.
Outcome outcome_of_fallen_flag(const Position& position);

// Whom a result for the side to move makes the winner.
std::optional<Color> winner_of(Color turn, Result result);

// As in "1-0", or "*" for a game that goes on.
std::string_view result_text(const std::optional<Outcome>& outcome);

// As in "White wins: Black ran out of time".
std::string in_words(const Outcome& outcome);

}  // namespace antibase
