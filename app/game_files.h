// The files of games that users name. All of it throws InputError, which names the file.
#pragma once

#include <optional>
#include <string>

#include "app/settings.h"
#include "core/input_error.h"
#include "game/saves/save.h"

namespace antibase::app {

// Gives what `work` does, and puts the file's name before any InputError.
template <class Work>
auto about_file(const std::string& path, const Work& work) try {
  return work();
} catch (const InputError& error) {
  throw InputError(path + ": " + error.what());
}

// A file that is not there is told from a bad FEN by its extension.
bool names_file(const std::string& text);

// Whether it ends in .epd or .fen.
bool has_batch_extension(const std::filesystem::path& path);

class GameFile {
 public:
  explicit GameFile(const std::string& path);
  GameFile(std::string path, std::string_view bytes);

  const game::SavedGames& games() const { return games_; }

  // A line for each, with its number.
  std::string list(std::size_t most) const;

  // Prints its notices. Without a number it takes the first, and lists any others, with `how_to_choose` one.
  game::LoadedGame load(std::optional<std::size_t> number, RulesChoice choice, std::string_view how_to_choose) const;

  // For a file on the command line. It also refuses one whose format has other rules than --rules names.
  game::LoadedGame load(std::optional<std::size_t> number, const Settings& settings) const;

 private:
  std::string path_;
  game::SavedGames games_;
};

// Of a text or, if it names a file, at the end of its first game.
Position position_named(const Settings& settings, const std::string& text);

}  // namespace antibase::app
