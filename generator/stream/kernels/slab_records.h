// Moves a slab to and from a record of a SlabList.
#pragma once

#include "generator/solver/kernels/sparse_slab.h"
#include "generator/stream/slab_list.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::ANTIBASE_TARGET {

inline void add_record(Bytes& records, CubeId place_in_page, Square middle, Ply ply, const Slab& positions) {
  constexpr std::size_t kMasksStart = sizeof(RecordHead) + sizeof(Bitboard);
  std::array<std::uint8_t, kMasksStart + kSquares + kVectorSlack> start;
  std::array<std::uint8_t, sizeof(Slab) + kVectorSlack> rest;
  PlaneLists<std::uint8_t> ends{&start[sizeof(RecordHead)], &start[kMasksStart], rest.data()};
  pack(positions, ends);
  const RecordHead head{static_cast<std::uint16_t>((place_in_page * kSquares) + middle), ply,
                        static_cast<std::uint16_t>((ends.byte_masks - start.data()) + (ends.bytes - rest.data()))};
  std::memcpy(start.data(), &head, sizeof(head));
  records.insert(records.end(), start.data(), ends.byte_masks);
  records.insert(records.end(), rest.data(), ends.bytes);
}

ANTIBASE_INLINE RecordHead read_record(Slab& positions, const std::uint8_t* record) {
  const std::uint8_t* const rows = record + sizeof(RecordHead);
  const std::uint8_t* const masks = rows + sizeof(Bitboard);
  PlaneLists<const std::uint8_t> lists{rows, masks, masks + count(number_at<Bitboard>(rows))};
  unpack(positions, lists);
  return RecordHead::at(record);
}

}  // namespace antibase::ANTIBASE_TARGET
ANTIBASE_END_TARGET
