// The costs of a table that the stream solver does, told from its name alone. They follow how much of it is open.
#pragma once

#include "probe/format/table_id.h"

namespace antibase {

// Whether the next two hold for it. The first holds whichever solver does it.
bool has_fitted_density(const TableId& table);

double file_bytes_by_density(const FileId& file);

// On one core.
double seconds_to_stream(const FileId& solved);

// What its pages take at their peak, for a wave of so many slabs.
std::uint64_t estimated_open_bytes(const FileId& solved, double slabs);

}  // namespace antibase
