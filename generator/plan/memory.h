// The most memory that solving a table can take, told from its name alone.
#pragma once

#include <algorithm>
#include <cstdint>

#include "probe/format/table_id.h"

namespace antibase {

struct MemoryNeed {
  std::uint64_t slab_bytes = 0;   // from the MemoryPool
  std::uint64_t other_bytes = 0;  // for indexes and lists

  std::uint64_t total() const { return slab_bytes + other_bytes; }
  bool fits_in(MemoryNeed room) const { return slab_bytes <= room.slab_bytes && other_bytes <= room.other_bytes; }

  MemoryNeed operator+(MemoryNeed more) const { return {slab_bytes + more.slab_bytes, other_bytes + more.other_bytes}; }
  MemoryNeed operator-(MemoryNeed less) const { return {slab_bytes - less.slab_bytes, other_bytes - less.other_bytes}; }
  MemoryNeed operator*(double times) const {
    return {static_cast<std::uint64_t>(static_cast<double>(slab_bytes) * times),
            static_cast<std::uint64_t>(static_cast<double>(other_bytes) * times)};
  }
};

inline MemoryNeed greater_of(MemoryNeed one, MemoryNeed other) {
  return {std::max(one.slab_bytes, other.slab_bytes), std::max(one.other_bytes, other.other_bytes)};
}

struct SolveMemory {
  MemoryNeed loading;  // at the peak, while the tables below are loaded
  MemoryNeed table;    // from then on
  MemoryNeed strip;    // more for each strip that is under way
  int strips = 1;

  // The subtables that it loads, and that a later solve may want too.
  std::uint64_t keepable_bytes = 0;

  MemoryNeed with_strips(int under_way) const { return greater_of(loading, table + (strip * under_way)); }
};

// For dtz or dtw.
SolveMemory memory_to_solve(const TableId& table, Metric metric);

}  // namespace antibase
