// What building a table will take, told from its name alone.
#pragma once

#include <cstdint>
#include <string>

#include "probe/format/table_id.h"

namespace antibase {

struct MemoryNeed {
  std::uint64_t slab_bytes = 0;      // from the MemoryPool
  std::uint64_t other_bytes = 0;     // for indexes and lists
  std::uint64_t subtable_bytes = 0;  // the part of both that is for the tables below

  std::uint64_t total() const { return slab_bytes + other_bytes; }
};

// For one side to move.
double estimated_slabs(const TableId& table);

// For solving the table for dtz or dtw, with the tables that its exits lead to.
MemoryNeed memory_to_solve(const TableId& table, Metric metric);

// For holding one side to move of the table.
MemoryNeed memory_to_load(const TableId& table, Metric metric);

// An average over the standard tables. A single one may be a hundredth of it, or five times as much.
std::uint64_t estimated_file_bytes(const FileId& file);

// In no unit: only its share of a whole plan's means anything.
double work_to_solve(const TableId& table, Metric metric);

// As in "1.5 GiB".
std::string size_text(std::uint64_t bytes);

}  // namespace antibase
