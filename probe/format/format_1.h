// What is particular to format 1, which is read but no longer written. Only probe/format/ may use it. See
// docs/format.md.
#pragma once

#include <cstdint>
#include <span>

#include "probe/format/distance_block.h"
#include "probe/format/plane_block.h"
#include "probe/format/statistics.h"
#include "probe/format/table_header.h"

namespace antibase::probe::format_1 {

// A dtz file can be decoded only together with the wdl file that it was built with, which is its partner.
inline bool needs_partner(const TableHeader& header) { return header.format == 1 && header.id.metric == Metric::kDtz; }

inline bool is_partner(const TableHeader& wdl, const TableHeader& dtz) {
  return wdl.format == 1 && wdl.values_checksum == dtz.wdl_checksum;
}

// A dtw file has planes, as a wdl file has, and no wdl file leaves out offers.
constexpr int most_planes(Metric metric) { return metric == Metric::kWdl ? 3 : kMostDistanceBits; }

inline BlockGrid grid_of(const Numbering& numbering) { return {numbering, numbering.slab_count()}; }

// A slab's positions go by the lane man's rank, then the row man's square, then the lane man's file.
constexpr int number_in_slab(Square row, Square lane) { return ((lane & 56) << 6) | (row << 3) | file_of(lane); }

// The same block, with each slab's positions in the order of the current format. The result points into `room`, which
// has `slack` readable bytes after the last that is used.
PlaneBlock in_current_order(const PlaneBlock& block, system::Bytes& room, std::size_t slack);

// A dtz payload lists a distance for each position that the same block of the wdl file has as lost. The result points
// into `payload` and `room`. Throws FormatError.
DistanceBlock parse_losses(system::ByteSpan payload, const PlaneBlock& wdl, system::Bytes& room);

// `summaries` has each block's constant, or the checksum of its payload.
std::uint64_t values_checksum(std::span<const std::uint64_t> summaries);

}  // namespace antibase::probe::format_1
