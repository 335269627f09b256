// A block of a wdl file, once decompressed: for each slab, one plane for each bit of a value. A plane is a background,
// all zeros or all ones, and its exceptions. See docs/format.md.
#pragma once

#include <array>
#include <cstdint>

#include "probe/format/block_grid.h"
#include "probe/format/sparse_planes.h"

namespace antibase::probe {

// The bits of a value in a wdl file. If kLostBit is set, kWonBit is meaningless. kBeyondBit says that the dtz is beyond
// 100, and is meaningless in a draw. If kOfferBit is set, the other bits are valid only if no offer wins.
inline constexpr unsigned kWonBit = 1;
inline constexpr unsigned kLostBit = 2;
inline constexpr unsigned kBeyondBit = 4;
inline constexpr unsigned kOfferBit = 8;
inline constexpr int kWdlPlanes = 4;

// Bit n of each number stands for plane n.
struct SlabPlanes {
  unsigned background = 0;
  unsigned with_exceptions = 0;
};

struct PlaneBlock {
  int planes = 0;
  std::array<SlabPlanes, kBlockSlabs> slabs{};

  // Slab by slab, and in each from the lowest plane up. They point into the payload.
  SparsePlanes exceptions{};

  // Checks that the lists are as long as their masks say. Throws FormatError.
  static PlaneBlock parse(system::ByteSpan payload, int most_planes);

  static PlaneBlock constant(unsigned value);

  // Appends the start of the payload: the number of planes, and each plane's two masks of slabs.
  void append_outline(system::Bytes& payload) const;
};

}  // namespace antibase::probe
