// The options of `antibase match`, and the functions that interpret them. Bad options throw InputError.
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
  // Each engine's settings are a list of KEY=VALUE words. The settings in `each` apply to every engine.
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

// Parses "ELO0,ELO1" or "ELO0,ELO1,ALPHA,BETA", as in "0,5" or "0,5,0.05,0.1".
game::Sprt sprt_of(const std::string& text);

// Returns a function that gives the start position of each round. That function is thread-safe.
std::function<Position(int)> openings_of(const Settings& settings, const MatchOptions& options);

}  // namespace antibase::app
