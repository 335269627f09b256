// Saved games on the disk.
#pragma once

#include <filesystem>
#include <span>

#include "core/input_error.h"
#include "game/saves/save.h"
#include "system/atomic_file.h"

namespace antibase {

// It stops a little past kLargestSave. Both throw InputError.
std::string read_save(const File& file);
File open_save(const std::filesystem::path& path);

// What a save may replace, beside an earlier version of its own game. A file of several games is never replaced.
enum class Overwrite : std::uint8_t {
  kNothingElse,
  kBareGame,  // one that loads whole, and has no players' names and no annotation
  kAnyOneGame,
};

// For a file that kAnyOneGame would replace.
class SaveWouldDrop : public InputError {
 public:
  using InputError::InputError;
};

// Among the games of a PGN file, it replaces the one that is in `own_versions`, and keeps the rest. Returns the
// new version. The file is either as it was or wholly new, whatever happens.
// Throws InputError, which offers another name or format, and WriteError if the file cannot be written.
GameVersion save_game_file(const std::filesystem::path& path, const Game& game, SaveFormat format, Overwrite overwrite,
                           std::span<const GameVersion> own_versions = {}, const Disk& disk = real_disk());

// A file that grows by whole games. Throws std::runtime_error, which names it.
class PgnLog {
 public:
  explicit PgnLog(std::filesystem::path path);

  void add(const Game& game);

 private:
  std::filesystem::path path_;
  File file_;
  std::string mending_;  // what sets the first game apart from the text that was there
};

}  // namespace antibase
