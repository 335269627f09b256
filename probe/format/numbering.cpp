#include "probe/format/numbering.h"

#include <algorithm>
#include <bit>
#include <tuple>
#include <type_traits>
#include <utility>

namespace antibase::probe {
namespace {

// [a][b]: the squares whose image by a is no greater than that by b.
constexpr auto kImageNoGreater = [] {
  std::array<std::array<Bitboard, kSymmetries>, kSymmetries> sets{};
  for (const Symmetry one : Symmetries(kAllSymmetries)) {
    for (const Symmetry other : Symmetries(kAllSymmetries)) {
      for (const Square square : Squares(kAllSquares))
        sets[one][other] |= image(square, one) <= image(square, other) ? bit(square) : 0;
    }
  }
  return sets;
}();

AxisPieces pieces_in_files(Material material) {
  AxisPieces pieces = pieces_by_kind(material);
  const int row = material.men() - 2;
  // Like men on an outer and an inner axis would be stored in both orders, so the lane man moves in front of them.
  if (row > 0 && pieces[row].kind != kPawn && pieces[row] != pieces[row + 1] && pieces[row] == pieces[row - 1])
    std::swap(*std::ranges::find(pieces, pieces[row]), pieces[row + 1]);
  return pieces;
}

}  // namespace

AxisPieces pieces_by_kind(Material material) {
  AxisPieces pieces{};
  std::size_t men = 0;
  for (const Kind kind : {kPawn, kKing, kKnight, kBishop, kRook, kQueen}) {
    for (const Color color : kColors) {
      for (int copy = 0; copy < material.count({color, kind}); ++copy) pieces.at(men++) = {color, kind};
    }
  }
  return pieces;
}

Numbering::Numbering(const TableId& table) : Numbering(table, pieces_in_files(table.material), table.symmetries()) {}

Numbering::Numbering(const TableId& table, const AxisPieces& pieces, SymmetrySet symmetries, Bitboard first_squares)
    : table_(table),
      men_(table.material.men()),
      first_squares_(first_squares),
      pieces_(pieces),
      symmetries_(symmetries) {
  assert(men_ >= 2 && men_ <= kMostMen);
  for (int axis = 0; axis < men_; ++axis) domains_[axis] = table.board.squares_for(pieces_[axis]);
  domains_[0] &= first_squares;
  for (int axis = first_squares == kAllSquares ? 1 : 2; axis < outer_men(); ++axis)
    like_previous_ |= pieces_[axis] == pieces_[axis - 1] ? 1 << axis : 0;
  while (leaders_ < outer_men() && (leaders_ == 0 || is_like_previous(leaders_))) ++leaders_;

  // Each square is left with the symmetries whose image of it no other's is below.
  for (const Symmetry symmetry : Symmetries(symmetries)) {
    Bitboard least = kAllSquares;
    for (const Symmetry other : Symmetries(symmetries)) least &= kImageNoGreater[symmetry][other];
    for (const Square square : Squares(least)) to_least_image_[square] |= 1 << symmetry;
    least_images_ |= image_of_set(least, symmetry);
  }

  for (int axis = 0; axis < outer_men(); ++axis) {
    for (const Square square : Squares(domains_[axis] & (axis == 0 ? least_images_ : kAllSquares))) {
      squares_of_digits_[axis][radixes_[axis]] = square;
      digits_[axis][square] = radixes_[axis]++;
    }
    slab_count_ *= radixes_[axis];
  }
}

// The outer squares, a byte each, above a byte for the symmetry. The least is the canonical one.
template <int Outer>
inline std::uint64_t Numbering::least_key(const AxisSquares& squares) const {
  const auto key_for = [&](Symmetry symmetry) {
    std::array<int, Outer + 1> turned{};
    for (int axis = 0; axis < Outer; ++axis) turned[axis] = image(squares[axis], symmetry);
    for (int axis = 1; axis < Outer && like_previous_ != 0; ++axis) {
      for (int at = axis; at > 0 && is_like_previous(at); --at) {
        std::tie(turned[at - 1], turned[at]) = std::minmax({turned[at - 1], turned[at]});
      }
    }
    std::uint64_t key = 0;
    for (int axis = 0; axis < Outer; ++axis) key = (key | turned[axis]) << 8;
    return key | symmetry;
  };
  // At most two symmetries take a square to its least image. Trying two always saves a branch.
  std::uint64_t least = Outer == 0 ? std::uint64_t{kIdentity} : ~std::uint64_t{0};
  for (int axis = 0; axis < Outer && axis < leaders_; ++axis) {
    const unsigned candidates = to_least_image_[squares[axis]];
    least = std::min({least, key_for(static_cast<Symmetry>(std::countr_zero(candidates) & 7)),
                      key_for(static_cast<Symmetry>((std::bit_width(candidates) - 1) & 7))});
  }
  return least;
}

// Calls work(number of outer men, as a type), so that the loops over them are unrolled.
template <class Work>
inline auto Numbering::with_outer_men(const Work& work) const {
  static_assert(kMostMen == 7);
  switch (outer_men()) {
    case 0: return work(std::integral_constant<int, 0>());
    case 1: return work(std::integral_constant<int, 1>());
    case 2: return work(std::integral_constant<int, 2>());
    case 3: return work(std::integral_constant<int, 3>());
    case 4: return work(std::integral_constant<int, 4>());
    default: return work(std::integral_constant<int, 5>());
  }
}

Symmetry Numbering::canonicalize(AxisSquares& squares) const {
  return with_outer_men([&](auto outer) {
    const std::uint64_t key = least_key<outer>(squares);
    for (int axis = 0; axis < outer; ++axis) squares[axis] = static_cast<Square>(key >> (8 * (outer - axis)));
    return static_cast<Symmetry>(key & 7);
  });
}

std::uint64_t Numbering::slab_number(const AxisSquares& canonical) const {
  std::uint64_t number = 0;
  for (int axis = 0; axis < outer_men(); ++axis) number = (number * radixes_[axis]) + digits_[axis][canonical[axis]];
  return number;
}

AxisSquares Numbering::squares_of_slab(std::uint64_t number) const {
  AxisSquares squares{};
  for (int axis = outer_men() - 1; axis >= 0; number /= radixes_[axis--])
    squares[axis] = squares_of_digits_[axis][number % radixes_[axis]];
  return squares;
}

std::uint64_t Numbering::slabs_sharing(int axes) const {
  std::uint64_t slabs = 1;
  for (int axis = axes; axis < outer_men(); ++axis) slabs *= radixes_[axis];
  return slabs;
}

Address Numbering::locate(const Position& position, const Orientation& orientation) const {
  return with_outer_men([&](auto outer) {
    AxisSquares squares{};
    Bitboard unplaced = kAllSquares;
    for (int axis = 0; axis < outer + 2; ++axis) {
      const Square square = first_square(unplaced & position.men(orientation.stored(pieces_[axis])));
      unplaced ^= bit(square);
      squares[axis] = image(square, orientation.flip);
    }
    const std::uint64_t key = least_key<outer>(squares);
    std::uint64_t slab = 0;
    for (int axis = 0; axis < outer; ++axis)
      slab = (slab * radixes_[axis]) + digits_[axis][(key >> (8 * (outer - axis))) & 63];
    return address(slab, static_cast<Symmetry>(key & 7), squares[outer], squares[outer + 1]);
  });
}

Position Numbering::position(const AxisSquares& squares, Color turn) const {
  return position(squares, Orientation{table_, turn});
}

Position Numbering::position(const AxisSquares& squares, const Orientation& orientation) const {
  // The swap of colours and its flip each undo themselves.
  Setup setup{.board = table_.board,
              .turn = orientation.colors_swapped ? opponent(orientation.turn) : orientation.turn};
  for (int axis = 0; axis < men_; ++axis)
    setup.put(orientation.stored(pieces_[axis]), image(squares[axis], orientation.flip));
  return Position::trusted(*table_.rules, setup);
}

int Numbering::like_orders() const {
  int orders = 1;
  for (int axis = 1, alike = 1; axis < men_; ++axis) {
    alike = pieces_[axis] == pieces_[axis - 1] ? alike + 1 : 1;
    orders *= alike;
  }
  return orders;
}

}  // namespace antibase::probe
