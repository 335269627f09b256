// The values of a table's positions, for one side to move.
//
// Values are bit-sliced. A plane is one bit of the value of every position in a slab, stored as a Slab. A slab has a
// plane of wins, a plane of losses, and one plane for each bit of the distance.
#pragma once

#include <cstdint>

#include "generator/solver/slab.h"
#include "generator/solver/slab_memory.h"
#include "probe/format/statistics.h"
#include "system/page_array.h"

namespace antibase::generator {

// The planes, in order. An illegal placement counts as won, so that no move is ever seen to escape to it.
inline constexpr int kWonPlane = 0;
inline constexpr int kLostPlane = 1;
inline constexpr int kDistancePlane = 2;  // the lowest bit; a draw has distance 0
inline constexpr int kMostPlanes = kDistancePlane + probe::kMostDistanceBits;

// For dtw the distance is in plies. For dtz it is a single bit, which is set if the result is cursed or blessed, that
// is, more than 100 plies away. An exit resets the clock, so nothing more of a dtz is needed to evaluate it.
constexpr int most_planes(probe::Metric metric) {
  return metric == probe::Metric::kDtw ? kMostPlanes : kDistancePlane + 1;
}

// A slab has no planes until they are added. The planes belong to the arenas that add_plane was given, which must
// outlive their use. Threads may work on different slabs at once.
class SlabValues {
 public:
  SlabValues(SlabId slabs, int most_planes)
      : stride_(most_planes), planes_(std::size_t{slabs} * stride_), used_planes_(slabs) {}

  Slab& won(SlabId slab) const { return *planes(slab)[kWonPlane]; }
  Slab& lost(SlabId slab) const { return *planes(slab)[kLostPlane]; }
  Slab* const* planes(SlabId slab) const { return &planes_[slab * stride_]; }

  // One row of each plane of a slab. A plane that the slab lacks reads as empty.
  struct Row {
    Slab* const* planes;
    Square square;

    const Slab& slab(int plane) const { return planes[plane] != nullptr ? *planes[plane] : kEmptySlab; }
    Bitboard word(int plane) const { return slab(plane).rows[square]; }
  };
  Row row(SlabId slab, Square square) const { return {planes(slab), square}; }

  // How many planes the slab has. The higher ones count as empty, and take no memory.
  int used_planes(SlabId slab) const { return used_planes_[slab]; }

  // The new plane is not initialized. Throws OutOfMemory.
  Slab& add_plane(SlabId slab, Arena& arena) {
    assert(used_planes_[slab] < stride_);
    Slab* const plane = arena.new_slab();
    planes_[(slab * stride_) + used_planes_[slab]++] = plane;
    return *plane;
  }

  // The memory of the pointers and counts, without the planes themselves.
  std::uint64_t bytes() const { return planes_.bytes() + used_planes_.bytes(); }

 private:
  std::size_t stride_;
  system::PageArray<Slab*> planes_;
  system::PageArray<std::uint8_t> used_planes_;
};

}  // namespace antibase::generator
