// Short ways for tests to read saved games.
#pragma once

#include <string_view>
#include <vector>

#include "game/saves/game_reader.h"

namespace antibase {

// The games of a file. Throws InputError.
inline std::vector<game::SavedGame> games_in(std::string_view bytes) {
  std::vector<game::SavedGame> games;
  game::GameReader reader({}, std::string(bytes));
  while (std::optional<game::SavedGame> saved = reader.next()) games.push_back(std::move(*saved));
  return games;
}

// The first game of a file. Throws InputError.
inline game::LoadedGame load_game(std::string_view bytes, RulesChoice choice = {}) {
  return games_in(bytes).front().load(choice);
}

}  // namespace antibase
