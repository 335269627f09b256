#include "jungle/tables/layout.h"

#include <algorithm>

namespace antibase::jungle {

Layout::Layout(Material table, Extent extent) : table_(table), first_outer_(std::min(table.size(kWhite), 2)) {
  for (const Piece piece : table.pieces()) pieces_[size_++] = piece;
  for (const Square row : EachSquare(rows())) {
    row_starts_[row] = static_cast<std::uint16_t>(slab_cells_);
    slab_cells_ += kRowCells;
  }
  for (int place = first_outer_; place < size_; ++place) {
    Squares allowed = squares_for(pieces_[place]) & (place == size_ - 1 ? kLeftHalf : kBoard);
    if (extent == Extent::kAlsoEnds) allowed |= bit_at(kDens[other(side_of(pieces_[place]))]) | bit_at(kGone);
    for (const Square square : EachSquare(allowed)) {
      offsets_[place][square] = static_cast<std::uint32_t>(squares_[place].size() * slabs_);
      squares_[place].push_back(square);
    }
    slabs_ *= squares_[place].size();
  }
}

std::optional<TableSquares> Layout::outer_squares(std::size_t slab) const {
  TableSquares squares{};
  squares.fill(kGone);
  Squares occupied = 0;
  for (int place = first_outer_; place < size_; ++place) {
    squares[place] = squares_[place][slab % squares_[place].size()];
    slab /= squares_[place].size();
    if (has_bit(occupied, squares[place])) return std::nullopt;
    occupied |= bit_at(squares[place]) & kBoard;
  }
  return squares;
}

Squares Layout::outer_occupied(const TableSquares& squares) const {
  Squares occupied = 0;
  for (int place = first_outer_; place < size_; ++place) occupied |= bit_at(squares[place]);
  return occupied & kBoard;
}

}  // namespace antibase::jungle
