// Reads and writes PGN, the one format that can hold any game.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "game/game.h"
#include "game/saves/pgn_scanner.h"

namespace antibase::game {

std::string to_pgn(const Game& game);

// The last move with its number and annotation, on lines of its own. The game must have a move.
std::string last_move_as_pgn(const Game& game);

// As in "12... Nf6 13. e4".
std::string line_text(const Position& start, std::span<const Move> moves);

// Reads the text of one game, which starts on the file's line `first_line`. Throws InputError, which gives the line.
Game read_pgn(std::string_view text, std::size_t first_line, RulesChoice choice, std::vector<std::string>& notices);

// The tags that follow from the game itself, in the order in which they are written. One that this game does not need
// has an empty value.
Tags tags_of_play(const Game& game);

// The values of the Machine tag, indexed by a bit for each colour that the engine plays.
inline constexpr std::array<std::string_view, 4> kMachineNames{"none", "white", "black", "both"};

// The Termination tag's values, by the cause off the board that each stands for.
inline constexpr std::array<std::pair<Cause, std::string_view>, 6> kTerminations{{
    {Cause::kTime, "time forfeit"},
    {Cause::kIllegalMove, "rules infraction"},
    {Cause::kCrash, "abandoned"},
    {Cause::kStall, "stalled connection"},
    {Cause::kResignation, "resignation"},
    {Cause::kAdjudication, "adjudication"},
}};

}  // namespace antibase::game
