// The two ways in which `antibase play` talks.
#pragma once

#include "app/commands.h"
#include "game/saves/save.h"

namespace antibase {

// Prints its notices. Throws InputError, also if --rules names other rules than the file does.
LoadedGame load_saved_game(const Settings& settings, const std::string& path);

// From --fen, or else on --board.
Position chosen_start(const Settings& settings, const PlayOptions& options);

void play_in_terminal(const Settings& settings, const PlayOptions& options);
void play_by_script(const Settings& settings, const PlayOptions& options);

}  // namespace antibase
