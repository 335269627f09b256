// All that may stand for a position: a FEN or "startpos", with "moves" after it or not, and the ways that these are
// pasted, such as a FEN tag or the address of an analysis board.
#pragma once

#include <string_view>
#include <vector>

#include "core/position.h"

namespace antibase {

// Gives the start and the position after each move. "startpos" is on `board`. Throws InputError.
std::vector<Position> read_position(std::string_view text, RulesChoice choice, const Board& board = {});

// The rules that read_position would use. An address may name its own, and so may the EPD operation `variant`.
const Rules& rules_of_text(std::string_view text, RulesChoice choice);

// Whether it is meant as such a text, and not as a material, a saved game or a file's name. It may still be a bad one.
bool is_meant_as_position(std::string_view text);

// A line of a file that holds only a remark.
bool is_remark(std::string_view line);

}  // namespace antibase
