// The index of a table's slabs. Of each set of symmetric placements of the outer men, only the canonical one has a
// slab. The index numbers those slabs in the order of the table's files, and maps any placement of the outer men to its
// slab.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "generator/solver/slab.h"
#include "probe/format/block_grid.h"
#include "system/page_array.h"
#include "system/team.h"

namespace antibase::generator {

// Where some squares of the outer men are stored: a slab, and the symmetry that must be applied to the inner men to
// find their position in it.
class SlabLink {
 public:
  static constexpr std::uint64_t kMostSlabs = std::uint64_t{1} << 28;

  SlabLink() = default;
  SlabLink(SlabId slab, Symmetry symmetry) : bits_((slab << 4) | kExists | symmetry) {}

  bool exists() const { return (bits_ & kExists) != 0; }
  SlabId slab() const { return bits_ >> 4; }
  Symmetry symmetry() const { return static_cast<Symmetry>(bits_ & 7); }

 private:
  static constexpr std::uint32_t kExists = kSymmetries;

  std::uint32_t bits_ = 0;
};

// A part of a table, given as a list of placements of its first `men` men, who must be outer men. Each placement also
// stands for its symmetric images, and for every order of its like men. The default value is the whole table.
struct Slices {
  int men = 0;
  std::vector<probe::AxisSquares> placements{probe::AxisSquares{}};
};

// Replaces each placement by its canonical image, and then sorts them and removes duplicates.
Slices canonical(const probe::Numbering& numbering, Slices slices);

// It does not change once it is built, so any number of threads may read it.
class SlabIndex {
 public:
  // Indexes only the slabs of `slices`. Throws std::range_error if there are more than SlabLink::kMostSlabs.
  SlabIndex(const probe::Numbering& numbering, system::Team& team, const Slices& slices = {});

  const probe::Numbering& numbering() const { return numbering_; }
  SlabId size() const { return size_; }

  // The squares of the outer men.
  const probe::AxisSquares& squares(SlabId slab) const { return squares_[slab]; }

  // How many placements of the outer men the slab stands for, counting its images and each order of like men.
  std::uint32_t weight(SlabId slab) const { return weights_[slab]; }

  // A key identifies a placement of the outer men. It is the sum of one term for each man, so a move changes one term.
  std::uint32_t key_term(int axis, Square square) const { return key_terms_[axis][square]; }
  std::uint32_t key(const probe::AxisSquares& squares) const {
    std::uint32_t sum = 0;
    for (int axis = 0; axis < numbering_.outer_men(); ++axis) sum += key_term(axis, squares[axis]);
    return sum;
  }

  // The key's men must be on squares of their domains. The link exists if no two of them share a square and the
  // placement is in one of the indexed slices.
  SlabLink link(std::uint32_t key) const { return links_[key]; }

  // The first slab after `slab` in which one of the first `men` men is on another square, or size() if there is none.
  SlabId end_of_slice(SlabId slab, int men) const;

  SlabRange slabs_of(probe::BlockSpan block) const;

  std::uint64_t bytes() const { return sizeof(*this) + links_.bytes() + squares_.bytes() + weights_.bytes(); }

 private:
  bool is_canonical(const probe::AxisSquares& squares) const;
  void add(SlabId slab, const probe::AxisSquares& squares, std::uint16_t orders);
  void link_if_unsorted(const probe::AxisSquares& line);

  probe::Numbering numbering_;
  std::array<std::array<std::uint32_t, kSquares>, probe::kMostMen - 2> key_terms_{};
  SlabId size_ = 0;
  system::PageArray<SlabLink> links_;
  system::PageArray<probe::AxisSquares> squares_;
  system::PageArray<std::uint16_t> weights_;
};

}  // namespace antibase::generator
