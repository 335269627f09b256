// What is particular to format 1, which is read but no longer written. See docs/format.md.
#pragma once

#include <cstdint>
#include <span>

#include "probe/format/distance_block.h"
#include "probe/format/plane_block.h"
#include "probe/format/statistics.h"

namespace antibase::format_1 {

// A dtw file has planes, as a wdl file has, and no wdl file leaves out offers.
constexpr int most_planes(Metric metric) { return metric == Metric::kWdl ? 3 : kMostDistanceBits; }

inline BlockGrid grid_of(const Numbering& numbering) { return {numbering, numbering.slab_count()}; }

// A slab's positions go by the lane man's rank, then the row man's square, then the lane man's file.
constexpr int number_in_slab(Square row, Square lane) { return ((lane & 56) << 6) | (row << 3) | file_of(lane); }

// A dtz payload lists a distance for each position that the same block of the wdl file has as lost. The result points
// into `payload` and `room`. Throws FormatError.
DistanceBlock parse_losses(ByteSpan payload, const PlaneBlock& wdl, Bytes& room);

// `summaries` has each block's constant, or the checksum of its payload.
std::uint64_t values_checksum(std::span<const std::uint64_t> summaries);

}  // namespace antibase::format_1
