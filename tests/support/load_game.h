// A short way for tests to read a saved game.
#pragma once

#include <string_view>

#include "game/saves/save.h"

namespace antibase {

// The first game of a file. Throws InputError.
inline game::LoadedGame load_game(std::string_view bytes, RulesChoice choice = {}) {
  return game::SavedGames(bytes).load(1, choice);
}

}  // namespace antibase
