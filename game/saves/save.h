// Saved games in every format. docs/games.md describes them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "game/game.h"
#include "game/saves/pgn_scanner.h"

namespace antibase {

// In the order in which one is chosen.
enum class SaveFormat : std::uint8_t { kXml, kText2002, kPgn, kText1994 };

// As users type them.
inline constexpr std::array<std::string_view, 4> kSaveFormatNames{"xml", "txt", "pgn", "1994"};

inline constexpr std::size_t kLargestSave = std::size_t{8} << 20;

// A game as it stands in a file, and its number there.
struct GameVersion {
  std::string text{};
  std::size_t number = 1;
};

// The notice for a game that other text follows.
inline constexpr std::string_view kTextAfterGame = "the text after the result is left out";

struct LoadedGame {
  Game game;
  SaveFormat format;
  std::vector<std::string> notices;

  // Its text is empty if the game leaves out any of it, so that no save replaces it.
  GameVersion version{};
};

// The games of a file, which count from 1. Only PGN has more than one.
class SavedGames {
 public:
  // Tells the format from the content. Throws InputError.
  explicit SavedGames(std::string_view bytes);

  SaveFormat format() const { return format_; }
  std::size_t size() const { return extents_.size(); }

  // Only PGN has rules that may be chosen. Throws InputError, which gives the line.
  LoadedGame load(std::size_t number, RulesChoice choice) const;

  // As in "One - Two, 1-0, Antichess, 2024.03.09, Rated game".
  std::string title(std::size_t number) const;

  std::string_view text_of(std::size_t number) const;

  // What stands between this game and the one before, such as a heading. The number after the last gives the file's
  // end.
  std::string_view text_before(std::size_t number) const;

  // The whole file, with that game's text replaced. Other lines keep their bytes, unless they are UTF-16.
  std::string with_text_of(std::size_t number, std::string_view text) const;

 private:
  std::string text_;
  std::string bytes_;
  SaveFormat format_;
  std::vector<PgnExtent> extents_;
};

// The first.
inline LoadedGame load_game(std::string_view bytes, RulesChoice choice = {}) {
  return SavedGames(bytes).load(1, choice);
}

// Throws InputError, which names a format that can, if this one cannot hold the game.
std::string save_game(const Game& game, SaveFormat format);

// The format that it was loaded in if that still holds it, and else the first that does.
SaveFormat usual_format(const Game& game, const std::optional<SaveFormat>& loaded_as);

// Whether it ends in .xml, .txt or .pgn.
bool has_save_extension(const std::filesystem::path& path);

// Both throw InputError. A path with no extension has no format.
SaveFormat format_named(std::string_view name);
std::optional<SaveFormat> format_of_path(const std::filesystem::path& path);

}  // namespace antibase
