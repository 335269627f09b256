// The time control that XBoard's commands set. The functions that read text throw InputError if it is bad.
#pragma once

#include <algorithm>
#include <cmath>

#include "core/input_error.h"
#include "core/words.h"
#include "engine/protocols/options.h"

namespace antibase::engine {

struct XBoardClock {
  int moves_a_period = 40;
  system::Milliseconds period{300'000};
  system::Milliseconds increment{0};
  system::Milliseconds remaining = period;
  std::optional<system::Milliseconds> move_time;
  std::optional<int> depth;

  // The number of plies that had been played when the time control was set.
  std::size_t first_ply = 0;

  static system::Milliseconds of_seconds(std::string_view text) {
    number_for("a time", text);
    return system::Milliseconds(std::llround(1000 * std::clamp(parse_decimal(text).value_or(0), 0.0, 1e8)));
  }

  // Reads the arguments of `level`, such as "40 5 0" or "0 2:30 0.5".
  void read_level(Words words, std::size_t plies_played) {
    if (words.size() < 3) throw InputError("level needs moves, a time and an increment");
    const std::string_view base = words[1].substr(0, words[1].find('+'));
    const std::size_t colon = std::min(base.find(':'), base.size());
    const system::Milliseconds seconds =
        colon < base.size() ? of_seconds(base.substr(colon + 1)) : system::Milliseconds(0);
    const system::Milliseconds time = (60 * of_seconds(base.substr(0, colon))) + seconds;
    const system::Milliseconds added = of_seconds(words[2]);
    moves_a_period = static_cast<int>(std::min<std::int64_t>(number_for("level", words[0]), 1'000'000));
    remaining = period = time;
    increment = added;
    move_time.reset();
    first_ply = plies_played;
  }

  void start_game() {
    remaining = period;
    depth.reset();
    first_ply = 0;
  }

  SearchLimits limits(std::size_t plies_played) const {
    if (move_time) return {.move_time = move_time, .depth = depth};
    const auto moves_made = static_cast<int>((plies_played - std::min(first_ply, plies_played)) / 2);
    return {.remaining = remaining,
            .increment = increment,
            .moves_to_go = moves_a_period > 0 ? moves_a_period - (moves_made % moves_a_period) : 0,
            .depth = depth};
  }
};

}  // namespace antibase::engine
