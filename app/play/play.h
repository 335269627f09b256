// The two ways in which `antibase play` talks.
#pragma once

#include "app/commands/commands.h"
#include "game/game.h"

namespace antibase {

// From --fen, with any moves after it, or else on --board.
Game chosen_start(const Settings& settings, const PlayOptions& options, const TimeControls& controls);

void play_in_terminal(const Settings& settings, const PlayOptions& options);
void play_by_script(const Settings& settings, const PlayOptions& options);

}  // namespace antibase
