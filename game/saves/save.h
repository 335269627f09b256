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

// The limit on one game's text. A file may have any number of games.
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

// One game of a file, as text that has not been checked. game_reader.h makes them.
struct SavedGame {
  SaveFormat format = SaveFormat::kPgn;
  std::size_t number = 1;  // counted from 1
  std::string text{};

  // Where the text starts in the decoded file.
  std::size_t line = 1;
  std::size_t column = 0;

  // What lies between this game and its neighbours, such as a heading.
  std::string text_before{};
  std::string text_after{};
  bool is_last = false;

  // It has more than kLargestSave bytes, or so has the text after it. `text` may then be only its start.
  bool is_too_long = false;

  // `choice` applies only to PGN, since the other formats fix their rules. Throws InputError, which gives the line.
  LoadedGame load(RulesChoice choice) const;

  // The tags as they stand, each cut to a length that suits a list. It is much quicker than `load`, and never throws.
  GameNotes heading() const;
  std::string title() const { return title_of(heading()); }

  // As in "One - Two, 1-0, Antichess, 2024.03.09, Rated game".
  static std::string title_of(const GameNotes& heading);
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
