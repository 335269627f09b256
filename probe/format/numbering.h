// How a table numbers its positions. Each man is an axis. The last two axes, the row man and the lane man, make a slab
// of 64 by 64 positions, and the squares of the other men, the outer ones, number the slabs.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <utility>

#include "core/position.h"
#include "probe/format/table_id.h"

namespace antibase::probe {

inline constexpr int kSlabPositions = kSquares * kSquares;

// A square for each axis.
using AxisSquares = std::array<Square, kMostMen + 1>;

struct Address {
  std::uint64_t slab = 0;
  Square row{};
  Square lane{};
};

inline TableId table_of(const Position& position) {
  return orient(position.rules(), position.board(), position.material(), position.turn()).table;
}

// The man on each axis.
using AxisPieces = std::array<Piece, kMostMen>;

// The men in the order of the axes. Pawns come first, so that the slabs with the same pawn squares are consecutive. The
// other men follow from the fewest moves to the most, since an outer man's move reads another slab, while an inner
// man's move stays in its own.
AxisPieces pieces_by_kind(Material material);

class Numbering {
 public:
  // The numbering of the table's files. The table must have from 2 to kMostMen men.
  explicit Numbering(const TableId& table);

  // A numbering with the men in another order, in which like outer men must be next to each other. `first_squares`
  // restricts it to the positions with the first man on those squares, and he then counts as unlike every other man.
  // `symmetries` must leave those squares and the table unchanged.
  Numbering(const TableId& table, const AxisPieces& pieces, SymmetrySet symmetries,
            Bitboard first_squares = kAllSquares);

  const TableId& table() const { return table_; }
  int men() const { return men_; }
  int outer_men() const { return men_ - 2; }
  int row_axis() const { return men_ - 2; }
  int lane_axis() const { return men_ - 1; }
  Piece piece(int axis) const { return pieces_[axis]; }
  const AxisPieces& pieces() const { return pieces_; }
  SymmetrySet symmetries() const { return symmetries_; }
  Bitboard first_squares() const { return first_squares_; }

  // Whether the row man and the lane man are alike. Files then store only the order with the row man lower.
  bool inner_pair() const { return pieces_[row_axis()] == pieces_[lane_axis()]; }

  // Whether this outer man is like the man on the axis before, so that the two are interchangeable.
  bool is_like_previous(int axis) const { return has_bit(like_previous_, axis); }

  // Where the man may stand.
  Bitboard domain(int axis) const { return domains_[axis]; }

  // Replaces the outer squares by the least of their images, with like men in rising order.
  // Returns the symmetry used, which the caller must apply to the inner men.
  Symmetry canonicalize(AxisSquares& squares) const;

  // Where the first man can be once the squares are canonical.
  Bitboard least_images() const { return least_images_; }

  Square least_image(Square square) const { return image(square, *Symmetries(to_least_image_[square]).begin()); }

  // Some slab numbers are unused: they stand for two men on one square, or for squares that are not canonical.
  std::uint64_t slab_count() const { return slab_count_; }
  std::uint64_t slab_number(const AxisSquares& canonical) const;
  AxisSquares squares_of_slab(std::uint64_t number) const;

  // How many consecutive slab numbers have the same squares for the first `axes` men.
  std::uint64_t slabs_sharing(int axes) const;

  // The address of the inner men in a slab, once `symmetry` has turned them.
  Address address(std::uint64_t slab, Symmetry symmetry, Square row, Square lane) const {
    row = image(row, symmetry);
    lane = image(lane, symmetry);
    const int exchanged = (row ^ lane) & -(static_cast<int>(inner_pair()) & static_cast<int>(row > lane));
    return {slab, square_numbered(row ^ exchanged), square_numbered(lane ^ exchanged)};
  }

  Address locate(const Position& position, const Orientation& orientation) const;

  // The men must be on different squares of their domains.
  Position position(const AxisSquares& squares, Color turn) const;

  // The same, turned back to the colours that `orientation` was made for.
  Position position(const AxisSquares& squares, const Orientation& orientation) const;

  // Calls visit(squares), in rising order, for each way to put the first `axes` men on different squares. Like men
  // count as different here.
  template <class Visit>
  void for_each_placement(int axes, const Visit& visit, Bitboard first_man_on = kAllSquares) const {
    AxisSquares squares{};
    if (axes == 0) return visit(std::as_const(squares));
    for (const Square square : Squares(domains_[0] & first_man_on)) {
      squares[0] = square;
      place_from(1, axes, bit(square), squares, visit);
    }
  }

  // The same, with the first `placed` of them where `squares` has them.
  template <class Visit>
  void for_each_placement_from(AxisSquares squares, int placed, int axes, const Visit& visit) const {
    Bitboard taken = 0;
    for (int axis = 0; axis < placed; ++axis) taken |= bit(squares[axis]);
    place_from(placed, axes, taken, squares, visit);
  }

  // In how many orders the like men can take the same squares.
  int like_orders() const;

 private:
  template <int Outer>
  std::uint64_t least_key(const AxisSquares& squares) const;
  template <class Work>
  auto with_outer_men(const Work& work) const;

  template <class Visit>
  void place_from(int axis, int axes, Bitboard taken, AxisSquares& squares, const Visit& visit) const {
    if (axis >= std::min(axes, kMostMen)) return visit(std::as_const(squares));
    for (const Square square : Squares(domains_[axis] & ~taken)) {
      squares[axis] = square;
      place_from(axis + 1, axes, taken | bit(square), squares, visit);
    }
  }

  TableId table_;
  int men_ = 0;
  int leaders_ = 0;                 // how many outer men are like the first
  std::uint8_t like_previous_ = 0;  // a bit for each outer axis whose man is like the one before
  Bitboard first_squares_;
  Bitboard least_images_ = 0;
  std::uint64_t slab_count_ = 1;
  AxisPieces pieces_{};
  SymmetrySet symmetries_;
  std::array<Bitboard, kMostMen> domains_{};
  std::array<std::uint8_t, kMostMen - 2> radixes_{};
  std::array<std::array<std::uint8_t, kSquares>, kMostMen - 2> digits_{};
  std::array<std::array<Square, kSquares>, kMostMen - 2> squares_of_digits_{};
  std::array<SymmetrySet, kSquares> to_least_image_{};
};

}  // namespace antibase::probe
