// Reads the files of saved games that users name. Failures throw InputError, with the file's name in the message.
#pragma once

#include <optional>
#include <string>

#include "app/settings.h"
#include "core/input_error.h"
#include "game/saves/game_reader.h"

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

// Reads a file's games once, from first to last.
class GameFile {
 public:
  explicit GameFile(const std::string& path);

  // `start` holds the bytes that have already been read from the file.
  GameFile(std::string path, system::File file, std::string start = {})
      : path_(std::move(path)), reader_(std::move(file), std::move(start)) {}

  const std::string& path() const { return path_; }

  // Returns nothing after the last game.
  std::optional<game::SavedGame> next();

  // Prints the games, one on each line, with their numbers and titles.
  void print_list();

  // Loads a game, and prints any notices about it. Without a number it loads the first game. If the file has others, it
  // then lists them and prints `how_to_choose`.
  game::LoadedGame load(std::optional<std::size_t> number, RulesChoice choice, std::string_view how_to_choose);

  // Loads a game from a file named on the command line. It also throws if the game's rules differ from --rules.
  game::LoadedGame load(std::optional<std::size_t> number, const Settings& settings);
  game::LoadedGame load(const game::SavedGame& saved, const Settings& settings) const;

  // Whether a load has found that the file has more than one game, even if the load then failed.
  bool has_several_games() const { return has_several_games_; }

 private:
  game::SavedGame choose(std::optional<std::size_t> number, std::string_view how_to_choose);
  game::LoadedGame load_with_notices(const game::SavedGame& saved, RulesChoice choice) const;

  std::string path_;
  game::GameReader reader_;
  bool has_several_games_ = false;
};

// Parses `text` as a position. If it names a file, returns the last position of the file's first game.
Position position_named(const Settings& settings, const std::string& text);

}  // namespace antibase::app
