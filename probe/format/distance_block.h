// A block of a dtz or dtw file, once decompressed: the positions at which the distance changes, and what it changes to.
// A position has the distance of the last change at or before it. See docs/format.md.
#pragma once

#include <cstdint>

#include "probe/format/sparse_planes.h"

namespace antibase::probe {

struct DistanceBlock {
  // The distance of the positions before the first change. It is 0 unless the block is constant.
  unsigned first_distance = 0;

  std::uint32_t slabs_with_changes = 0;

  // These point into the payload. There are no high bytes if every distance is below 256.
  SparsePlanes changes{};
  system::ByteSpan low_bytes{};
  system::ByteSpan high_bytes{};

  // Checks that the lists are as long as their masks say, and the distances in range. Throws FormatError.
  static DistanceBlock parse(system::ByteSpan payload);

  static DistanceBlock constant(unsigned distance) { return {.first_distance = distance}; }

  // Takes the rest of the reader's bytes as `listed` distances, each `bits` wide. Throws FormatError.
  void take_distances(system::ByteReader& reader, std::size_t listed, int bits);
};

}  // namespace antibase::probe
