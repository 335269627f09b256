// The index of a table's cubes, for one order of its men.
//
// A cube is the 64 slabs that differ only in the square of the last outer man, who is called the middle man. So a cube
// spans three men: the middle man, the row man and the lane man. The men before them are the leading men, and their
// squares choose the cube. Cubes are indexed as slabs are, so seven men need an index of 64^4 keys.
#pragma once

#include <cstdint>

#include "generator/solver/slab_index.h"

namespace antibase::generator {

using CubeId = SlabId;
using CubeRange = SlabRange;

// Where some squares of the leading men are stored: a cube, and the symmetry that must be applied to the other three
// men to find their position in it.
class CubeLink {
 public:
  explicit CubeLink(SlabLink link = {}) : link_(link) {}

  bool exists() const { return link_.exists(); }
  CubeId cube() const { return link_.slab(); }
  Symmetry symmetry() const { return link_.symmetry(); }

 private:
  SlabLink link_;
};

// Returns a numbering whose slabs correspond to the cubes of this one. It is the same numbering without the lane man.
// The table must have three men or more.
probe::Numbering numbering_of_cubes(const probe::Numbering& numbering);

// Keeps one of each set of symmetric cubes, as a SlabIndex does for slabs. It does not change once it is built, so any
// number of threads may read it.
class CubeIndex {
 public:
  CubeIndex(const probe::Numbering& numbering, system::Team& team, const Slices& slices = {})
      : numbering_(numbering),
        slices_(canonical(numbering, slices)),
        cubes_(numbering_of_cubes(numbering), team, slices_) {}

  // The fixed men are the first men, whose squares `slices` lists. No quiet move within the index moves them.
  const Slices& slices() const { return slices_; }
  int fixed_men() const { return slices_.men; }

  const probe::Numbering& numbering() const { return numbering_; }
  int middle_axis() const { return numbering_.men() - 3; }
  CubeId size() const { return cubes_.size(); }

  // The squares of the leading men.
  const probe::AxisSquares& squares(CubeId cube) const { return cubes_.squares(cube); }

  // How many placements of the leading men the cube stands for, counting its images and each order of like men.
  std::uint32_t weight(CubeId cube) const { return cubes_.weight(cube); }

  // As in SlabIndex, for the leading men.
  std::uint32_t key_term(int axis, Square square) const { return cubes_.key_term(axis, square); }
  std::uint32_t key(const probe::AxisSquares& squares) const { return cubes_.key(squares); }
  CubeLink link(std::uint32_t key) const { return CubeLink(cubes_.link(key)); }

  // The first cube after `cube` in which one of the first `men` men is on another square.
  CubeId end_of_group(CubeId cube, int men) const { return cubes_.end_of_slice(cube, men); }

  // The symmetries that take the cube to itself, the identity among them.
  SymmetrySet own_symmetries(CubeId cube) const;

 private:
  probe::Numbering numbering_;
  Slices slices_;
  SlabIndex cubes_;
};

// The holes, and the squares of the leading men.
inline Bitboard blockers_in_cube(const probe::Numbering& numbering, const probe::AxisSquares& squares) {
  Bitboard blockers = numbering.table().board.holes;
  for (int axis = 0; axis < numbering.men() - 3; ++axis) blockers |= bit(squares[axis]);
  return blockers;
}

}  // namespace antibase::generator
