// How a table numbers its positions.
//
// A slab holds all placements of White's two weakest pieces, as 64 rows of 64 cells. The square of the weakest, the
// cell piece, picks the cell. That of the next, the row piece, picks the row; if White has only one piece, the row
// is 63. The squares of the others, the outer pieces, pick the slab. The last of them is kept on files a to d, by the
// mirror.
#pragma once

#include <algorithm>
#include <optional>
#include <vector>

#include "jungle/tables/stand_in.h"

namespace antibase::jungle {

inline constexpr int kRows = 64;
inline constexpr std::size_t kRowCells = 64;
inline constexpr Squares kLeftHalf = kFileA * 0b1111;

// A set of a slab's positions.
struct alignas(64) Slab {
  std::array<Squares, kRows> rows{};
};

class Layout {
 public:
  // With kAlsoEnds, each outer piece may also be in the other side's den, or gone. The solver needs those slabs.
  enum class Extent : std::uint8_t { kStored, kAlsoEnds };

  explicit Layout(Material table, Extent extent = Extent::kStored);

  Material table() const { return table_; }
  int size() const { return size_; }
  Piece piece(int place) const { return pieces_[place]; }
  bool has_row_piece() const { return first_outer_ == 2; }
  int first_outer() const { return first_outer_; }
  std::size_t slabs() const { return slabs_; }

  // The rows and the cells that are positions when no outer piece is in the way.
  Squares rows() const { return has_row_piece() ? squares_for(pieces_[1]) : bit_at(kGone); }
  Squares cells() const { return squares_for(pieces_[0]); }

  bool needs_mirror(const TableSquares& squares) const { return file_of(squares[size_ - 1]) > kFiles / 2; }

  // The squares must need no mirror.
  std::size_t slab_of(const TableSquares& squares) const {
    std::size_t slab = 0;
    for (int place = first_outer_; place < size_; ++place) slab += offsets_[place][squares[place]];
    return slab;
  }

  // A table's values are an array of its slabs, each with only the rows of `rows()`. An index is a place in it.
  std::size_t slab_cells() const { return slab_cells_; }
  std::size_t row_start(Square row) const { return row_starts_[row]; }
  std::size_t index_of(TableSquares squares) const {
    if (needs_mirror(squares)) std::ranges::transform(squares, squares.begin(), mirrored);
    return (slab_of(squares) * slab_cells_) + row_start(has_row_piece() ? squares[1] : kGone) + squares[0];
  }

  // The squares of the outer pieces; the others are gone. Returns nothing if two share a square.
  std::optional<TableSquares> outer_squares(std::size_t slab) const;
  Squares outer_occupied(const TableSquares& squares) const;

  // How many positions each of the slab's stands for: itself, and its mirror image unless the table has that too.
  int weight(const TableSquares& squares) const { return file_of(squares[size_ - 1]) == kFiles / 2 ? 1 : 2; }

  // Calls visit(squares, index) for each position of the slab.
  template <class Visit>
  void for_each_position(std::size_t slab, const Visit& visit) const {
    const std::optional<TableSquares> outer = outer_squares(slab);
    if (!outer) return;
    TableSquares squares = *outer;
    const Squares empty = ~outer_occupied(squares);
    for (const Square row : EachSquare(rows() & empty)) {
      if (has_row_piece()) squares[1] = row;
      for (const Square cell : EachSquare(cells() & empty & ~bit_at(row))) {
        squares[0] = cell;
        visit(squares, (slab * slab_cells_) + row_start(row) + cell);
      }
    }
  }

 private:
  Material table_;
  int size_ = 0;
  int first_outer_;
  std::array<Piece, kMostTablePieces> pieces_{};
  std::size_t slabs_ = 1;
  std::size_t slab_cells_ = 0;
  std::array<std::uint16_t, kRows> row_starts_{};

  // For each outer piece: its squares, and what each adds to the slab's number.
  std::array<std::vector<Square>, kMostTablePieces> squares_;
  std::array<std::array<std::uint32_t, 64>, kMostTablePieces> offsets_{};
};

}  // namespace antibase::jungle
