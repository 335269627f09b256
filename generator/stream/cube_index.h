// The cubes of a table, in some order of its men. A cube is the 64 slabs that differ only in the square of the middle
// man, who is the last before the row man and the lane man. Those before him are the leading men.
#pragma once

#include <cstdint>

#include "generator/solver/slab_index.h"

namespace antibase {

using CubeId = SlabId;
using CubeRange = SlabRange;

// The cube that holds some squares of the leading men, and the symmetry that takes the other three men there.
class CubeLink {
 public:
  explicit CubeLink(SlabLink link = {}) : link_(link) {}

  bool exists() const { return link_.exists(); }
  CubeId cube() const { return link_.slab(); }
  Symmetry symmetry() const { return link_.symmetry(); }

 private:
  SlabLink link_;
};

// The numbering whose slabs are the cubes of this one: it lacks the lane man. The table must have three men or more.
Numbering numbering_of_cubes(const Numbering& numbering);

// Of each set of symmetric cubes it keeps one, as a SlabIndex does of slabs.
class CubeIndex {
 public:
  CubeIndex(const Numbering& numbering, Team& team, const Slices& slices = {})
      : numbering_(numbering),
        slices_(canonical(numbering, slices)),
        cubes_(numbering_of_cubes(numbering), team, slices_) {}

  // No quiet move changes the squares of the fixed men.
  const Slices& slices() const { return slices_; }
  int fixed_men() const { return slices_.men; }

  const Numbering& numbering() const { return numbering_; }
  int middle_axis() const { return numbering_.men() - 3; }
  CubeId size() const { return cubes_.size(); }

  // The squares of the leading men.
  const AxisSquares& squares(CubeId cube) const { return cubes_.squares(cube); }

  // How many placements of the leading men, told apart, the cube stands for.
  std::uint32_t weight(CubeId cube) const { return cubes_.weight(cube); }

  // As in SlabIndex, for the leading men.
  std::uint32_t key_term(int axis, Square square) const { return cubes_.key_term(axis, square); }
  std::uint32_t key(const AxisSquares& squares) const { return cubes_.key(squares); }
  CubeLink link(std::uint32_t key) const { return CubeLink(cubes_.link(key)); }

  // The first cube after this one in which one of the first men is on another square.
  CubeId end_of_group(CubeId cube, int men) const { return cubes_.end_of_slice(cube, men); }

  // The symmetries that take the cube to itself, the identity among them.
  SymmetrySet own_symmetries(CubeId cube) const;

 private:
  Numbering numbering_;
  Slices slices_;
  SlabIndex cubes_;
};

// The holes, and the squares of the leading men.
inline Bitboard blockers_in_cube(const Numbering& numbering, const AxisSquares& squares) {
  Bitboard blockers = numbering.table().board.holes;
  for (int axis = 0; axis < numbering.men() - 3; ++axis) blockers |= bit(squares[axis]);
  return blockers;
}

}  // namespace antibase
