// Positions and boards as FEN, with * for a hole and U, D and S for the power-ups.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/board.h"
#include "core/position.h"
#include "core/rules.h"

namespace antibase {

// Longer text is refused unread.
inline constexpr std::size_t kLongestFen = 4096;
inline constexpr int kLargestFenCounter = 1'000'000;

// Reads a FEN or a line of EPD. Underscores may stand for spaces, and the later fields may be missing. A byte order
// mark, stray white space and a remark after # are ignored, as are all EPD operations but `hmvc` and `fmvn`. What would
// change the position, such as a move, is never ignored. Throws InputError.
Position parse_fen(std::string_view text, const Rules& rules);

// The same, but it also gives the words after "moves", unread.
std::pair<Position, std::vector<std::string>> parse_fen_and_moves(std::string_view text, const Rules& rules);

// The first operand of an EPD operation. A word within quotation marks, an `id` or a comment is no operation.
std::optional<std::string_view> epd_operand(std::string_view line, std::string_view operation);

// Reads a FEN's first field with no men on it. Throws InputError.
Board parse_board(std::string_view text);

// As in "e4" or "E4".
std::optional<Square> square_named(std::string_view name);

// The men as in chess, on this board. Those whose squares it lacks are left out, and a pawn that faces a hole is a
// queen. Throws InputError if that leaves no royal king.
Position start_position(const Rules& rules, const Board& board = {});

std::string to_fen(const Position& position);
std::string to_fen(const Board& board);

// The letter that a FEN has for a square, or a space if it is empty.
char square_letter(const Position& position, Square square);

}  // namespace antibase
