// The boards of data/boards.tsv.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/board.h"

namespace antibase::data {

struct NamedBoard {
  std::string_view name;
  Board board;
  std::string_view about;
};

std::vector<NamedBoard> named_boards();

// Reads a name, in any letter case, or a board as a FEN writes it. Throws InputError.
Board board_from_text(std::string_view text);

// Its name if it has one, or else as a FEN writes it.
std::string board_name(const Board& board);

}  // namespace antibase::data
