// The readers and writers of the text and XML formats, which docs/games.md describes. Only game/saves/ uses them. The
// readers throw InputError.
//
// Neither format can hold all of a game, so each also carries the whole game as PGN. If the format's own fields have
// been edited and disagree with the PGN, those fields count.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "game/saves/save.h"

namespace antibase::game {

LoadedGame read_text_save(std::string_view text, SaveFormat format);
std::string write_text_save(const Game& game, SaveFormat format);

LoadedGame read_xml_save(std::string_view text);
std::string write_xml_save(const Game& game);

// The game that the PGN holds, if it ends with the men, holes and power-ups of `position`. Otherwise it adds a notice,
// and returns nothing.
std::optional<Game> history_leading_to(const Position& position, std::string_view pgn,
                                       std::vector<std::string>& notices);

bool same_placement(const Position& a, const Position& b);

// A side's clock as these formats store it, which is never below 0.
inline system::Milliseconds stored_clock(const Game& game, Color color) {
  return std::max(game.clocks()[color], system::Milliseconds(0));
}

// Sets each of the game's clocks to the file's, unless the file has just what stored_clock gives.
void adopt_clocks(Game& game, const Clocks& clocks);

}  // namespace antibase::game
