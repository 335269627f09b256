// Games as PGN, which holds any game.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "game/game.h"

namespace antibase {

std::string to_pgn(const Game& game);

// Reads the first game of the text, and adds a notice if more follow. Without a Variant tag the rules are `usual`.
// Throws InputError, which gives the line.
Game read_pgn(std::string_view text, const Rules& usual, std::vector<std::string>& notices);

// The Machine tag's values, by a bit for each colour.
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

}  // namespace antibase
