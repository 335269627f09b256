// The options of `antibase play`, and its two interfaces: the terminal, and the scripted one.
#pragma once

#include "analysis/opponent.h"
#include "app/exit_status.h"
#include "app/settings.h"
#include "game/game.h"

namespace antibase::app {

struct PlayOptions {
  std::optional<std::string> file;
  std::optional<std::size_t> game;
  std::optional<std::string> fen;
  std::optional<std::string> white;
  std::optional<std::string> black;
  std::string time_control = "-";
  std::optional<int> strength;
  bool script = false;
};

ExitStatus run_play(const Settings& settings, const PlayOptions& options);

// Returns a game that starts from --fen, with any moves after it, or else from the start position on --board.
game::Game chosen_start(const Settings& settings, const PlayOptions& options, const game::TimeControls& controls);

void play_in_terminal(const Settings& settings, const PlayOptions& options);
void play_by_script(const Settings& settings, const PlayOptions& options);

}  // namespace antibase::app
