// The options of `antibase match`, and the tournament that they describe. All of it throws InputError.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "app/exit_status.h"
#include "app/settings.h"
#include "game/referee/tournament.h"

namespace antibase::app {

struct MatchOptions {
  // Each is a list of KEY=VALUE.
  std::vector<std::vector<std::string>> engines;
  std::vector<std::string> each;

  std::string time_control = "10+0.1";
  int games = 2;
  std::optional<std::string> pgn;
  std::optional<std::string> sprt;
  bool adjudicate = false;
  double least_charge_seconds = 0;

  // Where the games start.
  std::optional<std::string> openings;
  std::optional<std::string> endings;
  std::optional<int> random_plies;
  int power_up_pairs = 0;
  int hole_pairs = 0;
  std::uint64_t seed = 1;
};

ExitStatus run_match(const Settings& settings, const MatchOptions& options);

std::vector<game::Entrant> entrants_of(const MatchOptions& options);

// As in "0,5" or "0,5,0.05,0.1".
game::Sprt sprt_of(const std::string& text);

// The start of each round. Any thread may call it.
std::function<Position(int)> openings_of(const Settings& settings, const MatchOptions& options);

}  // namespace antibase::app
