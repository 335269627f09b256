// Estimates of the time and the disk space that building a table will take. They need only the table's identity, and
// read no file. All the functions are thread-safe.
#pragma once

#include <cstdint>
#include <string>

#include "probe/format/numbering.h"

namespace antibase::generator {

struct IndexSize {
  double keys = 1;
  double slabs = 1;  // for one side to move
};

// An estimate of how many placements of the outer men share the same squares for the first `first_men` of them.
double slabs_sharing(const probe::Numbering& numbering, int first_men);

IndexSize index_size(const probe::Numbering& numbering, SymmetrySet symmetries);

// For one side to move.
double estimated_slabs(const probe::TableId& table);

// Whether the table alone is work enough for a machine, and so has a job of its own on a cluster.
bool is_large(const probe::TableId& table);

// For small tables the estimate is an average over sets of tables. A single file may be far smaller, or several times
// as large.
std::uint64_t estimated_file_bytes(const probe::FileId& file);

// The time on one core with AVX2. The metric is dtz or dtw.
double seconds_to_solve(const probe::TableId& table, probe::Metric metric);

// The memory traffic of a solve for dtz or dtw, assuming that no cache holds a plane from one pass to the next.
double bytes_moved(const probe::FileId& solved);

// The number of kings, knights and pawns.
int slow_men(Material material);

// Formats a size, as in "1.5 GiB".
std::string size_text(std::uint64_t bytes);

}  // namespace antibase::generator
