#include "data/named_boards.h"

#include <algorithm>

#include "core/fen.h"
#include "core/input_error.h"
#include "core/words.h"
#include "data/embedded.h"

namespace antibase::data {

std::vector<NamedBoard> named_boards() {
  std::string_view rest = kBoards;
  const auto take_up_to = [&rest](char end) {
    const std::string_view field = rest.substr(0, rest.find(end));
    rest.remove_prefix(field.size() + 1);
    return field;
  };
  take_up_to('\n');
  std::vector<NamedBoard> boards;
  while (!rest.empty()) boards.push_back({take_up_to('\t'), parse_board(take_up_to('\t')), take_up_to('\n')});
  return boards;
}

Board board_from_text(std::string_view text) {
  if (text.find('/') != std::string_view::npos) return parse_board(text);
  std::string names;
  for (const NamedBoard& named : named_boards()) {
    if (equals_ignoring_case(text, named.name)) return named.board;
    names.append(named.name).append(", ");
  }
  throw InputError("unknown board " + quote(text) + "; choose one of " + names +
                   "or write it as a FEN's first field with no men");
}

std::string board_name(const Board& board) {
  const std::vector<NamedBoard> boards = named_boards();
  const auto found = std::ranges::find(boards, board, &NamedBoard::board);
  return found != boards.end() ? std::string(found->name) : to_fen(board);
}

}  // namespace antibase::data
