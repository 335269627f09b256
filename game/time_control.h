// The time that one side has for a game.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "system/deadline.h"

namespace antibase {

// No period, increment or clock may be longer. It is about three years.
inline constexpr Milliseconds kLongestTime{100'000'000'000};

struct Period {
  int moves = 0;  // 0 for the rest of the game
  Milliseconds time{0};
  Milliseconds increment{0};  // credited as each move starts

  bool operator==(const Period&) const = default;
};

struct TimeControl {
  // None if it is untimed. The last repeats unless it is for the rest of the game.
  std::vector<Period> periods{};

  // What one side uses, the other gains.
  bool hourglass = false;

  // Reads any form that docs/games.md lists. Throws InputError.
  static TimeControl parse(std::string_view text);

  // Untimed unless the time is positive.
  static TimeControl sudden_death(Milliseconds time);

  // In PGN's form.
  std::string text() const;

  bool is_timed() const { return !periods.empty(); }
  Milliseconds first_time() const { return is_timed() ? periods.front().time : Milliseconds(0); }

  // The period of the next move, with `moves` cut to those that are left of it.
  Period period_after(int moves_made) const;

  bool operator==(const TimeControl&) const = default;
};

// With as many decimals as it needs, as in "300" and "0.02".
std::string seconds_text(Milliseconds time);

// As in "0:04:59.25".
std::string clock_text(Milliseconds time);

// As PGN has it in a comment: "[%clk 0:04:59.25]".
std::string clock_command(Milliseconds time);

// That of the last such command which can be read. A comma may stand for the point.
std::optional<Milliseconds> clock_in_comment(std::string_view comment);

}  // namespace antibase
