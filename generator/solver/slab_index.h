// The slabs of a table that are not void, numbered in the order of its files, and the way from any outer squares to
// one.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "generator/solver/slab.h"
#include "probe/format/block_grid.h"
#include "system/page_array.h"
#include "system/team.h"

namespace antibase {

// The slab that holds some outer squares, and the symmetry that takes the inner men there.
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

// Some placements of a numbering's first men, who are outer. Each stands for its images too, and for every order of its
// like men. The default is the whole table.
struct Slices {
  int men = 0;
  std::vector<AxisSquares> placements{AxisSquares{}};
};

// The canonical one of each, in rising order.
Slices canonical(const Numbering& numbering, Slices slices);

class SlabIndex {
 public:
  SlabIndex(const Numbering& numbering, Team& team, const Slices& slices = {});

  const Numbering& numbering() const { return numbering_; }
  SlabId size() const { return size_; }

  // The squares of the outer men.
  const AxisSquares& squares(SlabId slab) const { return squares_[slab]; }

  // How many placements of the outer men, told apart, the slab stands for.
  std::uint32_t weight(SlabId slab) const { return weights_[slab]; }

  // A key names the outer squares, and is the sum of one term for each man.
  std::uint32_t key_term(int axis, Square square) const { return key_terms_[axis][square]; }
  std::uint32_t key(const AxisSquares& squares) const {
    std::uint32_t sum = 0;
    for (int axis = 0; axis < numbering_.outer_men(); ++axis) sum += key_term(axis, squares[axis]);
    return sum;
  }

  // The men must be on squares of their domains. The link exists if those differ, and are in one of the slices.
  SlabLink link(std::uint32_t key) const { return links_[key]; }

  // The first slab after this one in which one of the first men is on another square.
  SlabId end_of_slice(SlabId slab, int men) const;

  SlabRange slabs_of(BlockSpan block) const;

  std::uint64_t bytes() const { return sizeof(*this) + links_.bytes() + squares_.bytes() + weights_.bytes(); }

 private:
  bool is_canonical(const AxisSquares& squares) const;
  void add(SlabId slab, const AxisSquares& squares, std::uint16_t orders);
  void link_if_unsorted(const AxisSquares& line);

  Numbering numbering_;
  std::array<std::array<std::uint32_t, kSquares>, kMostMen - 2> key_terms_{};
  SlabId size_ = 0;
  PageArray<SlabLink> links_;
  PageArray<AxisSquares> squares_;
  PageArray<std::uint16_t> weights_;
};

}  // namespace antibase
