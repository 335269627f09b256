// The costs of a table that the stream solver does, told from its name alone. They follow how much of it is open.
#pragma once

#include "probe/format/table_id.h"

namespace antibase {

// Of its wdl and dtz files together.
double streamed_file_bytes(const TableId& table);

// On one core.
double seconds_to_stream(const TableId& table);

// What its pages take at their peak, for a wave of so many slabs.
std::uint64_t estimated_open_bytes(const FileId& solved, double slabs);

}  // namespace antibase
