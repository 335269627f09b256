#include "probe/layout.h"

#include <algorithm>
#include <utility>

namespace antibase {

Layout::Layout(const TableId& table) : table_(table) {
  for (const Color color : kColors) {
    for (const Kind kind : kKinds) {
      for (int copy = 0; copy < table.material.count({color, kind}); ++copy) pieces_.at(men_++) = {color, kind};
    }
  }
  std::stable_sort(pieces_.begin(), pieces_.begin() + men_, [](Piece a, Piece b) { return axis_order(a) < axis_order(b); });
  for (int axis = 0; axis < men_; ++axis) domains_[axis] = table.board.squares_for(pieces_[axis]);
  while (leaders_ < outer_men() && pieces_[leaders_] == pieces_[0]) ++leaders_;

  constexpr SymmetrySet kWithPawns = (1 << kIdentity) | (1 << kMirrorFiles);
  const SymmetrySet symmetries = table.board.symmetries() & (table.material.pawns() > 0 ? kWithPawns : 0xFF);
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
  return {slab_number(squares), image(squares[row_axis()], symmetry), image(squares[lane_axis()], symmetry)};
}

Position Layout::position(const AxisSquares& squares, Color turn) const {
  Setup setup{.board = table_.board, .turn = turn};
  for (int axis = 0; axis < men_; ++axis) setup.put(pieces_[axis], squares[axis]);
  return Position::trusted(*table_.rules, setup);
}

}  // namespace antibase
