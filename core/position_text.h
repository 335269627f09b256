// Reads a position in any form that users give one: a FEN or "startpos", perhaps followed by "moves", or pasted as a
// PGN tag or the address of an analysis board.
#pragma once

#include <string_view>
#include <vector>

#include "core/position.h"

namespace antibase::inline core {

// Returns the starting position and the position after each move. "startpos" is set up on `board`. Throws InputError.
std::vector<Position> read_position(std::string_view text, RulesChoice choice, const Board& board = {});

// The rules that read_position would use. An address may name its own, and so may the EPD operation `variant`. Throws
// InputError if those are unknown.
const Rules& rules_of_text(std::string_view text, RulesChoice choice);

// Whether the text looks like a position, and not like a material, a saved game or a file's name. read_position may
// still refuse it.
bool is_meant_as_position(std::string_view text);

// Whether a line of a file is only a comment.
bool is_remark(std::string_view line);

}  // namespace antibase::inline core
