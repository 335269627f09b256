// Reads the files of saved games that users name. Failures throw InputError, with the file's name in the message.
#pragma once

#include <optional>
#include <string>

#include "app/settings.h"
#include "core/input_error.h"
#include "game/saves/save.h"

namespace antibase::app {

// Returns the result of `work`. If it throws InputError, that is rethrown with `path` in front of the message.
template <class Work>
auto about_file(const std::string& path, const Work& work) try {
  return work();
} catch (const InputError& error) {
  throw InputError(path + ": " + error.what());
}

// Whether an argument names a file, and not a position. If no such file exists, the extension decides.
bool names_file(const std::string& text);

// Whether it ends in .epd or .fen.
bool has_batch_extension(const std::filesystem::path& path);

class GameFile {
 public:
  explicit GameFile(const std::string& path);
  GameFile(std::string path, std::string_view bytes);

  const game::SavedGames& games() const { return games_; }

  // Lists up to `most` games, one on each line, with their numbers and titles.
  std::string list(std::size_t most) const;

  // Loads a game, and prints any notices about it. Without a number it loads the first game. If the file has others, it
  // then lists them and prints `how_to_choose`.
  game::LoadedGame load(std::optional<std::size_t> number, RulesChoice choice, std::string_view how_to_choose) const;

  // Loads a game from a file named on the command line. It also throws if the game's rules differ from --rules.
  game::LoadedGame load(std::optional<std::size_t> number, const Settings& settings) const;

 private:
  std::string path_;
  game::SavedGames games_;
};

// Parses `text` as a position. If it names a file, returns the last position of the file's first game.
Position position_named(const Settings& settings, const std::string& text);

}  // namespace antibase::app
