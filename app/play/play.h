// The two ways in which `antibase play` talks.
#pragma once

#include "app/commands/commands.h"
#include "game/saves/save.h"

namespace antibase {

// Prints its notices. `usual` is for a PGN game that names no rules. Throws InputError.
LoadedGame load_and_tell(const std::string& path, const Rules& usual);

// For a file on the command line. It also refuses one of other rules than --rules names.
LoadedGame load_saved_game(const Settings& settings, const std::string& path);

// From --fen, or else on --board.
Position chosen_start(const Settings& settings, const PlayOptions& options);

void play_in_terminal(const Settings& settings, const PlayOptions& options);
void play_by_script(const Settings& settings, const PlayOptions& options);

}  // namespace antibase
