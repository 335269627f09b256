#include "generator/stream/cube_index.h"

namespace antibase::generator {

probe::Numbering numbering_of_cubes(const probe::Numbering& numbering) {
  probe::TableId shorter = numbering.table();
  shorter.material = shorter.material.without(numbering.piece(numbering.lane_axis()));
  return {shorter, numbering.pieces(), numbering.symmetries(), numbering.first_squares()};
}

SymmetrySet CubeIndex::own_symmetries(CubeId cube) const {
  const probe::AxisSquares& leading = squares(cube);
  SymmetrySet kept = numbering_.symmetries();
  for (int axis = 0; axis < middle_axis(); ++axis) {
    Bitboard like_men = 0;
    for (int other = 0; other < middle_axis(); ++other)
      like_men |= numbering_.piece(other) == numbering_.piece(axis) ? bit(leading[other]) : 0;
    for (const Symmetry symmetry : Symmetries(kept)) {
      if (!contains(like_men, image(leading[axis], symmetry))) kept &= ~(1U << symmetry);
    }
  }
  return kept;
}

}  // namespace antibase::generator
