// Makes and reads the records of positions that are won or lost on one ply.
#pragma once

#include <cstring>
#include <new>

#include "generator/solver/kernels/sparse_slab.h"
#include "generator/solver/solver_state.h"

ANTIBASE_BEGIN_TARGET
namespace antibase::generator::ANTIBASE_TARGET {

// Packs `positions` into a new record in `arena`, and puts it at the head of `list`. Throws OutOfMemory.
inline Record& add_record(Record*& list, const Slab& positions, Ply ply, Arena& arena) {
  // Packing and unpacking may each touch a vector past the end of either list.
  constexpr std::size_t kMostBytes = sizeof(Record) + sizeof(Slab) + (std::size_t{2} * kSquares);
  auto* const record = new (arena.reserve_bytes(kMostBytes)) Record;
  auto* const bytes = reinterpret_cast<std::uint8_t*>(record + 1);
  std::array<std::uint8_t, std::size_t{2} * kSquares> masks;
  probe::PlaneLists<std::uint8_t> lists{reinterpret_cast<std::uint8_t*>(&record->rows), masks.data(), bytes};
  pack(positions, lists);
  std::memcpy(lists.bytes, masks.data(), kSquares);
  record->next = list;
  record->ply = ply;
  record->bytes = static_cast<std::uint16_t>(lists.bytes - bytes);
  record->is_of_captures = false;
  arena.commit_bytes((sizeof(Record) + record->bytes + count(record->rows) + 7) / 8 * 8);
  list = record;
  return *record;
}

ANTIBASE_INLINE probe::PlaneLists<const std::uint8_t> lists_of(const Record& record) {
  const auto* const bytes = reinterpret_cast<const std::uint8_t*>(&record + 1);
  return {reinterpret_cast<const std::uint8_t*>(&record.rows), bytes + record.bytes, bytes};
}

ANTIBASE_INLINE void assign_recorded(Slab& positions, const Record& record) {
  probe::PlaneLists<const std::uint8_t> lists = lists_of(record);
  unpack(positions, lists);
}

// Calls visit(row, lanes) for each row that has a position.
template <class Visit>
ANTIBASE_INLINE void for_each_row(const Record& record, const Visit& visit) {
#ifdef ANTIBASE_AVX2
  probe::PlaneLists<const std::uint8_t> lists = lists_of(record);
  unpack_rows(lists, visit);
#else
  Slab positions;
  assign_recorded(positions, record);
  for (const int row : Bits(record.rows)) visit(row, positions.rows[row]);
#endif
}

// Adds the record's positions in which no inner man stands on `crossed`.
ANTIBASE_INLINE void add_recorded(Slab& positions, const Record& record, Bitboard crossed = 0) {
#ifdef ANTIBASE_AVX2
  for_each_row(
      record, [&](int row, Bitboard lanes) { positions.rows[row] |= lanes & ~crossed & (((crossed >> row) & 1) - 1); });
#else
  Slab recorded;
  assign_recorded(recorded, record);
  assign(positions,
         [&](int k) { return at(positions, k) | (at(recorded, k) & ~(rows_on(crossed, k) | broadcast(crossed))); });
#endif
}

// Prefetches a record and the start of its data. The pointer may be null.
ANTIBASE_INLINE void prefetch(const Record* record) {
  prefetch_line(record);
  if (record != nullptr) prefetch_line(record + 2);
}

}  // namespace antibase::generator::ANTIBASE_TARGET
ANTIBASE_END_TARGET
