#include "core/dead_position.h"

namespace antibase::inline core {
namespace {

constexpr Bitboard kDarkSquares = 0xAA55AA55AA55AA55;

bool has_only(const Position& position, Kind kind) {
  return position.men() == position.men(kind) && &position.rules() == &kAntichess && position.board() == Board{} &&
         !position.ended_by_material();
}

bool sides_are_on_opposite_colours(const Position& position) {
  const Bitboard on_dark = position.men() & kDarkSquares;
  return on_dark == position.men(kWhite) || on_dark == position.men(kBlack);
}

}  // namespace

bool is_dead(const Position& position) {
  return has_only(position, kBishop) && sides_are_on_opposite_colours(position);
}

bool cannot_win(const Position& position, Color color) {
  if (!has_only(position, kKnight) || count(position.men()) != 2) return is_dead(position);
  // A knight attacks the other colour, so on opposite colours only the side to move can ever capture.
  return sides_are_on_opposite_colours(position) == (position.turn() == color);
}

}  // namespace antibase::inline core
