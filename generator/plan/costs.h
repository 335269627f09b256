// The time and the disk that building a table will take, told from its name alone.
#pragma once

#include <cstdint>
#include <string>

#include "probe/format/numbering.h"

namespace antibase {

struct IndexSize {
  double keys = 1;
  double slabs = 1;  // for one side to move
};

// The placements of the outer men that have the same squares for the first of them.
double slabs_sharing(const Numbering& numbering, int first_men);

IndexSize index_size(const Numbering& numbering, SymmetrySet symmetries);

// For one side to move.
double estimated_slabs(const TableId& table);

// Whether the table alone is work enough for a machine, and so has a job of its own on a cluster.
bool is_large(const TableId& table);

// For small tables it is an average over sets of tables, and a single one may be far less, or several times as much.
std::uint64_t estimated_file_bytes(const FileId& file);

// On one core with AVX2, for dtz or dtw.
double seconds_to_solve(const TableId& table, Metric metric);

// To and from memory, in solving for dtz or dtw. It assumes that no cache holds a plane from one pass to the next.
double bytes_moved(const FileId& solved);

// Its kings, knights and pawns.
int slow_men(Material material);

// As in "1.5 GiB".
std::string size_text(std::uint64_t bytes);

}  // namespace antibase
