// The time that one side has for a game.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "system/deadline.h"

namespace antibase::game {

// No period, increment or clock may be longer. It is about three years.
inline constexpr system::Milliseconds kLongestTime{100'000'000'000};

struct Period {
  int moves = 0;  // 0 for the rest of the game
  system::Milliseconds time{0};
  system::Milliseconds increment{0};  // credited as each move starts

  bool operator==(const Period&) const = default;
};

struct TimeControl {
  // Empty if the side is untimed. The last period repeats, unless it is for the rest of the game.
  std::vector<Period> periods{};

  // The time that one side uses is added to the other's clock.
  bool hourglass = false;

  // Reads any form that docs/games.md lists. Throws InputError.
  static TimeControl parse(std::string_view text);

  // One period for the whole game. A time of 0 or less gives an untimed control.
  static TimeControl sudden_death(system::Milliseconds time);

  // As PGN's TimeControl tag writes it.
  std::string text() const;

  bool is_timed() const { return !periods.empty(); }
  system::Milliseconds first_time() const { return is_timed() ? periods.front().time : system::Milliseconds(0); }

  // The period that the next move falls in. Its `moves` is the number of moves that are left in it.
  Period period_after(int moves_made) const;

  bool operator==(const TimeControl&) const = default;
};

// The time in seconds, with only the decimals that it needs, as in "300" and "0.02".
std::string seconds_text(system::Milliseconds time);

// As in "0:04:59.25".
std::string clock_text(system::Milliseconds time);

// As PGN has it in a comment: "[%clk 0:04:59.25]".
std::string clock_command(system::Milliseconds time);

// The time of the last [%clk] command in the comment that can be read. A comma may stand for the decimal point.
std::optional<system::Milliseconds> clock_in_comment(std::string_view comment);

}  // namespace antibase::game
