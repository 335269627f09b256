// Saved games in every format. docs/games.md describes them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "game/game.h"
#include "game/saves/pgn_scanner.h"

namespace antibase::game {

// In order of preference: usual_format takes the first that can hold a game.
enum class SaveFormat : std::uint8_t { kXml, kText2002, kPgn, kText1994 };

// The names that users type, indexed by SaveFormat.
inline constexpr std::array<std::string_view, 4> kSaveFormatNames{"xml", "txt", "pgn", "1994"};

inline constexpr std::size_t kLargestSave = std::size_t{8} << 20;

// A game's text as it stands in a file, and its number in that file.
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

  // Its text is empty if loading dropped any part of the file's game, so that no save will replace that.
  GameVersion version{};
};

// The games of a file, numbered from 1. Only a PGN file can have more than one.
class SavedGames {
 public:
  // Takes the file's bytes, which it copies and decodes, and tells the format from them. Throws InputError.
  explicit SavedGames(std::string_view bytes);

  SaveFormat format() const { return format_; }
  std::size_t size() const { return extents_.size(); }

  // `choice` applies only to PGN, since the other formats fix their rules. Throws InputError, which gives the line.
  LoadedGame load(std::size_t number, RulesChoice choice) const;

  // As in "One - Two, 1-0, Antichess, 2024.03.09, Rated game".
  std::string title(std::size_t number) const;

  std::string_view text_of(std::size_t number) const;

  // The text between this game and the one before, such as a heading. For size() + 1 it is the text after the last
  // game.
  std::string_view text_before(std::size_t number) const;

  // The whole file, with that game's text replaced. The other lines keep their bytes, except that a file in UTF-16
  // becomes UTF-8.
  std::string with_text_of(std::size_t number, std::string_view text) const;

 private:
  std::string text_;
  std::string bytes_;
  SaveFormat format_;
  std::vector<PgnExtent> extents_;
};

// The game as a file's text. If the format cannot hold the game, it throws InputError, which names one that can.
std::string save_game(const Game& game, SaveFormat format);

// The format that the game was loaded in, if that can still hold it, or else the first that can.
SaveFormat usual_format(const Game& game, const std::optional<SaveFormat>& loaded_as);

// Whether it ends in .xml, .txt or .pgn.
bool has_save_extension(const std::filesystem::path& path);

// Both throw InputError for an unknown name or extension. A path with no extension gives nothing.
SaveFormat format_named(std::string_view name);
std::optional<SaveFormat> format_of_path(const std::filesystem::path& path);

}  // namespace antibase::game
