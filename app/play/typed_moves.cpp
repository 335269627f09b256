#include "app/play/typed_moves.h"

#include <fmt/format.h>

#include "core/input_error.h"
#include "core/legal_moves.h"
#include "core/notation.h"
#include "core/words.h"

namespace antibase::app {

std::vector<std::string> legal_sans(const Position& position) {
  std::vector<std::string> moves;
  for (const Move move : legal_moves(position)) moves.push_back(to_san(position, move));
  return moves;
}

Move typed_move(const Position& position, std::string_view text) {
  if (text.find_first_of("12345678-") == std::string_view::npos)
    throw InputError(quote(trimmed(text)) + " is neither a move nor a command; type help for those");
  return parse_move(position, with_ascii_punctuation(trimmed(text)));
}

std::string played_text(const Position& position, Move move) {
  const std::string_view mover = color_name(position.turn());
  return move == Move::pass() ? fmt::format("{} has no move, and passes.", mover)
                              : fmt::format("{} plays {}.", mover, to_san(position, move));
}

}  // namespace antibase::app
