// The readers and writers of the course's formats, for save.cpp.
//
// Neither format holds all of a game, so each carries the whole as PGN in the room that it leaves free. The format's
// own fields come first: if somebody has edited them, the PGN gives way.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "game/saves/save.h"

namespace antibase {

LoadedGame read_text_save(std::string_view text, SaveFormat format);
std::string write_text_save(const Game& game, SaveFormat format);

LoadedGame read_xml_save(std::string_view text);
std::string write_xml_save(const Game& game);

// The game that the PGN holds, if it ends with the men, holes and power-ups of `position`. Else it adds a notice.
std::optional<Game> history_leading_to(const Position& position, std::string_view pgn,
                                       std::vector<std::string>& notices);

bool same_placement(const Position& a, const Position& b);

// A clock as those formats have it, which is never below 0.
inline Milliseconds stored_clock(const Game& game, Color color) {
  return std::max(game.clocks()[color], Milliseconds(0));
}

// Gives the game those of the file's clocks that differ from what it would store.
void adopt_clocks(Game& game, const Clocks& clocks);

}  // namespace antibase
