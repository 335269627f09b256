#include "probe/layout.h"

#include <algorithm>
#include <utility>

namespace antibase {

// Pawns come first, so that a slice is a run of slabs; then the men with few moves, since a move of an outer man reads
// another slab while one of an inner man stays in its own.
void Layout::order_axes() {
  for (const Kind kind : {kPawn, kKing, kKnight, kBishop, kRook, kQueen}) {
    for (const Color color : kColors) {
      for (int copy = 0; copy < table_.material.count({color, kind}); ++copy) pieces_.at(men_++) = {color, kind};
    }
  }
  // Like men on an outer and an inner axis would be stored in both orders, so the lane man moves in front of them.
  const Piece row_man = pieces_[row_axis()];
  if (men_ == 2 || row_man.kind == kPawn || inner_pair() || pieces_[row_axis() - 1] != row_man) return;
  std::swap(*std::ranges::find(pieces_, row_man), pieces_[lane_axis()]);
}

Layout::Layout(const TableId& table) : table_(table) {
  order_axes();
  for (int axis = 0; axis < men_; ++axis) domains_[axis] = table.board.squares_for(pieces_[axis]);
  while (leaders_ < outer_men() && pieces_[leaders_] == pieces_[0]) ++leaders_;

  const SymmetrySet symmetries = table.symmetries();
  Bitboard least_images = 0;
  for (Square square = 0; square < kSquares; ++square) {
    Square least = square;
    for (const Symmetry symmetry : Squares(symmetries)) least = std::min(least, image(square, symmetry));
    for (const Symmetry symmetry : Squares(symmetries)) {
      if (image(square, symmetry) == least) to_least_image_[square] |= 1 << symmetry;
    }
    least_images |= bit(least);
  }

  for (int axis = 0; axis < outer_men(); ++axis) {
    for (const Square square : Squares(domains_[axis] & (axis == 0 ? least_images : kAllSquares))) {
      digits_[axis][square] = radixes_[axis]++;
    }
    slab_count_ *= radixes_[axis];
  }
}

Symmetry Layout::canonicalize(AxisSquares& squares) const {
  SymmetrySet candidates = 0;
  for (int axis = 0; axis < leaders_; ++axis) candidates |= to_least_image_[squares[axis]];

  const AxisSquares given = squares;
  Symmetry best = kIdentity;
  std::uint64_t least_key = ~std::uint64_t{0};
  for (const Symmetry symmetry : Squares(candidates)) {
    AxisSquares turned = given;
    for (int axis = 0; axis < outer_men(); ++axis) {
      turned[axis] = static_cast<std::uint8_t>(image(given[axis], symmetry));
      for (int at = axis; at > 0 && pieces_[at] == pieces_[at - 1] && turned[at] < turned[at - 1]; --at) {
        std::swap(turned[at], turned[at - 1]);
      }
    }
    std::uint64_t key = 0;
    for (int axis = 0; axis < outer_men(); ++axis) key = (key << 8) | turned[axis];
    if (key < least_key) {
      least_key = key;
      best = symmetry;
    }
  }
  for (int axis = outer_men() - 1; axis >= 0; --axis, least_key >>= 8) squares[axis] = static_cast<std::uint8_t>(least_key);
  return best;
}

std::uint64_t Layout::slab_number(const AxisSquares& canonical) const {
  std::uint64_t number = 0;
  for (int axis = 0; axis < outer_men(); ++axis) number = (number * radixes_[axis]) + digits_[axis][canonical[axis]];
  return number;
}

Address Layout::locate(const Position& position, const Orientation& orientation) const {
  AxisSquares squares{};
  Bitboard unplaced = position.men();
  for (int axis = 0; axis < men_; ++axis) {
    const Square square = first_square(unplaced & position.men(orientation.stored(pieces_[axis])));
    unplaced ^= bit(square);
    squares[axis] = static_cast<std::uint8_t>(image(square, orientation.flip));
  }
  const Symmetry symmetry = canonicalize(squares);
  return address(slab_number(squares), symmetry, squares[row_axis()], squares[lane_axis()]);
}

Position Layout::position(const AxisSquares& squares, Color turn) const { return position(squares, Orientation{table_, turn}); }

Position Layout::position(const AxisSquares& squares, const Orientation& orientation) const {
  // The swap of colours and its flip each undo themselves.
  Setup setup{.board = table_.board, .turn = orientation.colors_swapped ? opponent(orientation.turn) : orientation.turn};
  for (int axis = 0; axis < men_; ++axis) setup.put(orientation.stored(pieces_[axis]), image(squares[axis], orientation.flip));
  return Position::trusted(*table_.rules, setup);
}

int Layout::like_orders() const {
  int orders = 1;
  for (int axis = 1, alike = 1; axis < men_; ++axis) {
    alike = pieces_[axis] == pieces_[axis - 1] ? alike + 1 : 1;
    orders *= alike;
  }
  return orders;
}

}  // namespace antibase
