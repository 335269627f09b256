// Saved games in every format. docs/games.md describes them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "game/game.h"

namespace antibase {

// In the order in which one is chosen.
enum class SaveFormat : std::uint8_t { kXml, kText2002, kPgn, kText1994 };

// As users type them.
inline constexpr std::array<std::string_view, 4> kSaveFormatNames{"xml", "txt", "pgn", "1994"};

inline constexpr std::size_t kLargestSave = std::size_t{8} << 20;

struct LoadedGame {
  Game game;
  SaveFormat format;
  std::vector<std::string> notices;
};

// Tells the format from the content. `usual` is for a PGN game that names no rules.
// Throws InputError, which gives the line.
LoadedGame load_game(std::string_view bytes, const Rules& usual = kAntichess);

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
