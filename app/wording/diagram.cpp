#include "app/wording/diagram.h"

#include <fmt/format.h>

#include "core/fen.h"
#include "system/process.h"
#include "system/terminal.h"

namespace antibase::app {
namespace {

// `draw` gives the text of a square, and `gap` goes between the letters of the files.
template <class Draw>
std::string drawn_rows(Color bottom, const Draw& draw, std::string_view gap) {
  const int turned = bottom == kWhite ? 0 : 7;
  std::string text;
  for (int row = 7; row >= 0; --row) {
    text += fmt::format("{} ", (row ^ turned) + 1);
    for (int column = 0; column < 8; ++column) text += draw(square_at(column ^ turned, row ^ turned));
    text += '\n';
  }
  text += "   ";
  for (int column = 0; column < 8; ++column)
    text += fmt::format("{}{:c}", column > 0 ? gap : "", 'a' + (column ^ turned));
  return text + '\n';
}

bool takes_colour() {
  return system::is_terminal(stdout) && system::environment_variable("NO_COLOR").empty() &&
         system::environment_variable("TERM") != "dumb";
}

// The numbers are of the terminal's 256 colours.
std::string coloured_square(const Position& position, Square square, bool marked) {
  // U+FE0E after the pawn stops terminals from drawing it as an emoji.
  constexpr std::array<std::string_view, 6> kFigures{"♚", "♛", "♜", "♝", "♞", "♟\uFE0E"};
  constexpr std::array kPowerUpBackgrounds{28, 160, 26};
  const bool light = (file_of(square) + rank_of(square)) % 2 == 1;
  int background = marked ? 107 : std::array{137, 180}[light ? 1 : 0];
  int foreground = 231;
  std::string sign(1, square_letter(position, square));
  if (const std::optional<Piece> piece = position.piece_at(square)) {
    if (piece->color == kBlack) foreground = 16;
    if (system::terminal_takes_utf8()) sign = kFigures[piece->kind];
  } else if (const std::optional<PowerUp> power_up = position.board().power_up_at(square)) {
    background = kPowerUpBackgrounds[*power_up];
  } else if (contains(position.board().holes, square)) {
    background = 234;
    foreground = 240;
  }
  return fmt::format("\x1B[1;48;5;{};38;5;{}m {} \x1B[0m", background, foreground, sign);
}

}  // namespace

std::string diagram(const Position& position, Color bottom) {
  const auto draw = [&position](Square square) {
    const char letter = square_letter(position, square);
    return std::string{' ', letter == ' ' ? '.' : letter};
  };
  return drawn_rows(bottom, draw, " ");
}

std::string terminal_diagram(const Position& position, Color bottom, Bitboard marked) {
  if (!takes_colour()) return diagram(position, bottom);
  return drawn_rows(
      bottom, [&](Square square) { return coloured_square(position, square, contains(marked, square)); }, "  ");
}

}  // namespace antibase::app
