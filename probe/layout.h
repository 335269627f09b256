// How a table numbers its positions. Each man is an axis. The last two axes, the row man and the lane man, make a slab
// of 64 by 64 positions, and the squares of the other men, the outer ones, number the slabs.
#pragma once

#include <array>
#include <cstdint>

#include "core/position.h"
#include "probe/table_id.h"

namespace antibase {

inline constexpr int kSlabPositions = kSquares * kSquares;

// A square for each axis.
using AxisSquares = std::array<std::uint8_t, kMostMen + 1>;

struct Address {
  std::uint64_t slab = 0;
  Square row = 0;
  Square lane = 0;
};

// Pawns come first, so that a slice is a run of slabs; then the men with few moves, since a move of an outer man reads
// another slab while one of an inner man stays in its own.
constexpr int axis_order(Piece piece) {
  constexpr std::array<int, 6> kByKind{1, 5, 4, 3, 2, 0};
  return (2 * kByKind[piece.kind]) + piece.color;
}

class Layout {
 public:
  // The table must have from 2 to kMostMen men.
  explicit Layout(const TableId& table);

  const TableId& table() const { return table_; }
  int men() const { return men_; }
  int outer_men() const { return men_ - 2; }
  int row_axis() const { return men_ - 2; }
  int lane_axis() const { return men_ - 1; }
  Piece piece(int axis) const { return pieces_[axis]; }

  // Where the man may stand.
  Bitboard domain(int axis) const { return domains_[axis]; }

  // Replaces the outer squares by the least of their images, with like men in rising order.
  // Returns the symmetry used, which the caller must apply to the inner men.
  Symmetry canonicalize(AxisSquares& squares) const;

  // Some numbers are void: they stand for men on one square, or for squares that are not canonical.
  std::uint64_t slab_count() const { return slab_count_; }
  std::uint64_t slab_number(const AxisSquares& canonical) const;

  Address locate(const Position& position, const Orientation& orientation) const;

  // The men must be on different squares of their domains.
  Position position(const AxisSquares& squares, Color turn) const;

 private:
  TableId table_;
  int men_ = 0;
  int leaders_ = 0;  // how many outer men are like the first
  std::uint64_t slab_count_ = 1;
  std::array<Piece, kMostMen> pieces_{};
  std::array<Bitboard, kMostMen> domains_{};
  std::array<std::uint8_t, kMostMen - 2> radixes_{};
  std::array<std::array<std::uint8_t, kSquares>, kMostMen - 2> digits_{};
  std::array<SymmetrySet, kSquares> to_least_image_{};
};

}  // namespace antibase
