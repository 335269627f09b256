// Saved games on the disk.
#pragma once

#include <filesystem>
#include <span>

#include "core/input_error.h"
#include "game/saves/save.h"
#include "system/atomic_file.h"

namespace antibase::game {

// Throws InputError.
system::File open_save(const std::filesystem::path& path);

// What a save may replace, beside an earlier version of its own game. A file of several games is never replaced.
enum class Overwrite : std::uint8_t {
  kNothingElse,
  kBareGame,  // one that loads whole, and has no players' names and no annotation
  kAnyOneGame,
};

// A save was refused, but Overwrite::kAnyOneGame would allow it.
class SaveWouldDrop : public InputError {
 public:
  using InputError::InputError;
};

// Saves the game, and returns it as it now stands in the file. In a PGN file it replaces the game that matches one of
// `own_versions`, and keeps the others. The file is replaced atomically. Throws InputError, which offers another name
// or format, and WriteError if the file cannot be written.
GameVersion save_game_file(const std::filesystem::path& path, const Game& game, SaveFormat format, Overwrite overwrite,
                           std::span<const GameVersion> own_versions = {},
                           const system::Disk& disk = system::real_disk());

// A PGN file that games are appended to, for one thread. A game that cannot be written whole is removed again. Throws
// std::runtime_error, which names the file.
class PgnLog {
 public:
  explicit PgnLog(std::filesystem::path path);

  void add(const Game& game);

 private:
  std::filesystem::path path_;
  system::File file_;
  std::string separator_;  // what sets the first game apart from the text that was there
};

}  // namespace antibase::game
