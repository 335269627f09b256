// Positions and boards as FEN, with * for a hole and U, D and S for the power-ups.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/board.h"
#include "core/position.h"
#include "core/rules.h"

namespace antibase::inline core {

// A text of more bytes than this is refused without being parsed.
inline constexpr std::size_t kLongestFen = 4096;
inline constexpr int kLargestFenCounter = 1'000'000;

// Reads a FEN or a line of EPD. Underscores may stand for spaces, and the later fields may be missing. It ignores a
// byte order mark, stray white space, a remark after #, and all EPD operations but `hmvc` and `fmvn`. Text that would
// change the position, such as a move, is refused and not ignored. Throws InputError.
Position parse_fen(std::string_view text, const Rules& rules);

struct FenAndMoves {
  Position start;
  std::vector<std::string> moves;  // as they were written, and not yet checked
};

// Like parse_fen, but the FEN may be followed by the word "moves" and a list of them. Throws InputError.
FenAndMoves parse_fen_and_moves(std::string_view text, const Rules& rules);

// The first operand of an EPD operation, as a view of the line, or nothing if the line lacks the operation. It does not
// look within quotation marks, an `id` or a comment. A line that is too long has no operations.
std::optional<std::string_view> epd_operand(std::string_view line, std::string_view operation);

// Reads a FEN's first field with no men on it. Throws InputError.
Board parse_board(std::string_view text);

// Reads a name such as "e4" or "E4". It gives nothing for any other text.
std::optional<Square> square_named(std::string_view name);

// The starting position of chess, on this board. A man whose square has a hole or a power-up is left out, and a pawn
// that faces a hole is a queen. Throws InputError if the rules need a royal king and a side then has none.
Position start_position(const Rules& rules, const Board& board = {});

std::string to_fen(const Position& position);
std::string to_fen(const Board& board);

// The letter that a FEN has for a square, or a space if it is empty.
char square_letter(const Position& position, Square square);

}  // namespace antibase::inline core
