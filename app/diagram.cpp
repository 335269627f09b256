#include "app/diagram.h"

#include "core/fen.h"

namespace antibase {

std::string diagram(const Position& position) {
  std::string text;
  for (int rank = 7; rank >= 0; --rank) {
    text.append(std::to_string(rank + 1)).append(" ");
    for (int file = 0; file < 8; ++file) {
      const char letter = square_letter(position, square_at(file, rank));
      text.append(" ").append(1, letter == ' ' ? '.' : letter);
    }
    text += '\n';
  }
  return text + "   a b c d e f g h\n";
}

}  // namespace antibase
