// Copies a table into another order of its last three men, so that captures can read whole slabs of it. A slab is read
// many times faster than 64 separate words.
//
// It works a cube at a time. A cube is the 64 slabs that differ only in the square of the last outer man, who is called
// the middle man.
#pragma once

#include "generator/solver/block_work.h"
#include "generator/solver/kernels/slab_symmetry.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// The slabs of a cube that have the middle man on one rank.
using RankOfSlabs = std::array<Slab, 8>;

// Exchanges the row man with the man who chooses the slab, for one rank of the middle man. For each of `squares`,
// source_of(square) gives a slab that has the middle man on its rows. Its row for each file of `middle_rank` becomes
// row `square` of slabs[file]. The other rows are left empty.
template <class Source>
ANTIBASE_INLINE void gather_rows(RankOfSlabs& slabs, int middle_rank, Bitboard squares, const Source& source_of) {
  for (int k = 0; k < 8; ++k) {
    SlabVectors files = ranks_of([&](int file) {
      const int square = (8 * k) + file;
      return at(has_bit(squares, square) ? source_of(square) : kEmptySlab, middle_rank);
    });
    transpose_words(files);
    ANTIBASE_UNROLL
    for (int file = 0; file < 8; ++file) set(slabs[file], k, files[file]);
  }
}

// Lays out one cube of a table from the same table with its men in another order.
class CubeReorderer {
 public:
  explicit CubeReorderer(const ReorderWork& work)
      : work_(work), source_(*work.source.index), middle_axis_(work.index.numbering().men() - 3) {
    const int row_axis = source_.numbering().row_axis();
    for (int axis = 0; axis < row_axis; ++axis) {
      if (const int slot = work.source.slot_of_axis[axis]; slot >= middle_axis_) stepping_ = axis;
    }
    is_transposed_ = work.source.slot_of_axis[row_axis] > work.source.slot_of_axis[row_axis + 1];
  }

  void reorder(SlabRange slabs) {
    const int planes = find_sources(work_.index.squares(slabs.begin));
    for (int plane = 0; plane < planes; ++plane) {
      read_plane(plane);
      write_plane(slabs, plane);
    }
  }

 private:
  // Finds the source slabs of the cube, and returns the greatest number of planes that any of them has.
  int find_sources(const probe::AxisSquares& squares) {
    std::uint32_t key = 0;
    steps_ = source_.numbering().domain(stepping_);
    for (int axis = 0; axis < source_.numbering().row_axis(); ++axis) {
      if (axis == stepping_) continue;
      key += source_.key_term(axis, squares[work_.source.slot_of_axis[axis]]);
      steps_ &= ~bit(squares[work_.source.slot_of_axis[axis]]);
    }
    for (const Square square : Squares(steps_))
      links_[square] = source_.link(key + source_.key_term(stepping_, square));
    int planes = kDistancePlane;
    for (const Square square : Squares(steps_))
      planes = std::max(planes, work_.source.values->used_planes(links_[square].slab()));
    return planes;
  }

  void read_plane(int plane) {
    std::array<const Slab*, kSquares> stored;
    for (const Square square : Squares(steps_)) {
      stored[square] = &or_empty(work_.source.values->planes(links_[square].slab())[plane]);
      prefetch(*stored[square]);
    }
    for (const Square square : Squares(steps_)) {
      assign_preimage(read_[square], *stored[square], links_[square].symmetry());
      if (is_transposed_) transpose(read_[square]);
    }
  }

  void write_plane(SlabRange slabs, int plane) {
    const int stepping_slot = work_.source.slot_of_axis[stepping_] - middle_axis_;
    RankOfSlabs gathered;
    int gathered_rank = -1;
    for (SlabId slab = slabs.begin; slab < slabs.end; ++slab) {
      const Square middle = work_.index.squares(slab)[middle_axis_];
      if (stepping_slot > 0 && std::exchange(gathered_rank, rank_of(middle)) != rank_of(middle))
        gather_rows(gathered, gathered_rank, steps_, [this](int square) -> const Slab& { return read_[square]; });
      Slab& bits = stepping_slot > 0 ? gathered[file_of(middle)] : read_[middle];
      if (plane >= kDistancePlane && !any(bits)) continue;
      if (stepping_slot == 2) transpose(bits);
      while (work_.values.used_planes(slab) < plane) fill(work_.values.add_plane(slab, work_.arena), 0);
      copy(work_.values.add_plane(slab, work_.arena), bits);
    }
  }

  std::array<Slab, kSquares> read_;
  std::array<SlabLink, kSquares> links_;
  const ReorderWork& work_;
  const SlabIndex& source_;
  int middle_axis_;
  // The source's outer axis that belongs to one of the cube's three men, and the squares that he may be on.
  int stepping_ = 0;
  Bitboard steps_ = 0;
  bool is_transposed_ = false;
};

// Reorders each cube whose first slab is in `work.slabs`, even if it ends beyond them.
inline void reorder_values(const ReorderWork& work) {
  const int leading_men = work.index.numbering().men() - 3;
  CubeReorderer reorderer(work);
  SlabId first = work.slabs.begin == 0 ? 0 : work.index.end_of_slice(work.slabs.begin - 1, leading_men);
  while (first < work.slabs.end) {
    const SlabId end = work.index.end_of_slice(first, leading_men);
    reorderer.reorder({std::exchange(first, end), end});
  }
}

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
