// Saved games on the disk.
#pragma once

#include <filesystem>

#include "game/saves/save.h"
#include "system/atomic_file.h"

namespace antibase {

// Throws InputError, which names the file.
LoadedGame load_game_file(const std::filesystem::path& path, const Rules& usual = kAntichess);

// The file is either as it was or wholly new, whatever happens. Throws InputError if the format cannot hold the game,
// and WriteError if the file cannot be written.
void save_game_file(const std::filesystem::path& path, const Game& game, SaveFormat format,
                    const Disk& disk = real_disk());

}  // namespace antibase
