#include "jungle/position.h"

namespace antibase::jungle {

Position Position::start() {
  constexpr std::array kWhiteSquares{square_at(6, 2), square_at(1, 1), square_at(2, 2), square_at(5, 1),
                                     square_at(4, 2), square_at(0, 0), square_at(6, 0), square_at(0, 2)};
  Position position;
  for (int animal = 0; animal < kAnimals; ++animal) {
    position.put(piece_of(kWhite, animal), kWhiteSquares[animal]);
    position.put(piece_of(kBlack, animal), mirrored(flipped(kWhiteSquares[animal])));
  }
  return position;
}

Piece Position::piece_on(Square square) const {
  for (const Piece piece : material_.pieces()) {
    if (squares_[piece] == square) return piece;
  }
  return kNoPiece;
}

MoveList Position::moves() const {
  MoveList moves;
  if (is_lost()) return moves;
  const Squares closed = occupied_[turn_] | bit_at(kDens[turn_]);
  const Squares enemies = occupied_[other(turn_)];
  for (const int animal : Bits(material_.animals(turn_))) {
    const Piece piece = piece_of(turn_, animal);
    for (const Step& step : kSteps[gait_of(piece)][squares_[piece]]) {
      if (has_bit(closed, step.to) || (step.over & (closed | enemies)) != 0) continue;
      const Piece victim = has_bit(enemies, step.to) ? piece_on(step.to) : kNoPiece;
      if (victim == kNoPiece || may_take(piece, squares_[piece], victim, step.to)) moves.add({piece, step.to, victim});
    }
  }
  return moves;
}

}  // namespace antibase::jungle
