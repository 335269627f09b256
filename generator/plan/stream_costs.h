// Estimates of the time, the file sizes and the open positions of a large table, from its identity alone. They all
// derive from its "density": a fitted estimate of the bytes that a slab takes in the files, which grows with the share
// of the positions that are open.
#pragma once

#include "probe/format/table_id.h"

namespace antibase::generator {

// Whether file_bytes_by_density and seconds_to_stream are valid for the table. The first is valid whichever solver
// builds it.
bool has_fitted_density(const probe::TableId& table);

double file_bytes_by_density(const probe::FileId& file);

// On one core.
double seconds_to_stream(const probe::FileId& solved);

// The peak memory of the pages of open positions, for a wave with this many slabs.
std::uint64_t estimated_open_bytes(const probe::FileId& solved, double slabs);

}  // namespace antibase::generator
